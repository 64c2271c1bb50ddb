import pytest

from tui_dq.world.level.reading import parse_level, read_level
from tui_dq.world.level.schema import MAX_FILE_BYTES
from tui_dq.world.level.source import LevelError


def level_of(height, width, tile="{}"):
    rows = "\n".join(["S" * width] * height)
    return f"map = '''\n{rows}\n'''\ntiles.S = {tile}"


def bets(*counts):
    actions = ", ".join(f"{{ name = 'bet {n}', count = {n}, to = 'end' }}" for n in counts)
    return f"{{ actions = [{actions}] }}"


def gusts(count):
    return f"{{ wind = 'up', wind_strength = {[1] * count} }}"


@pytest.mark.parametrize(
    ("at_limit", "past_it", "words"),
    [
        ((512, 512), (513, 1), "513 rows, and the limit is 512"),
        ((1, 512), (1, 513), "513 cells, and the limit is 512"),
        ((1, 1, bets(256)), (1, 1, bets(257)), "from 1 to 256"),
        ((1, 1, bets(200, 56)), (1, 1, bets(200, 57)), "257 actions, and the limit is 256"),
        ((125, 125, bets(256)), (125, 126, bets(256)), "limit is 4,000,000"),
        ((1, 1, gusts(100)), (1, 1, gusts(101)), "1 to 100 items"),
        ((100, 100, gusts(100)), (100, 101, gusts(100)), "limit is 1,000,000"),
    ],
)
def test_a_limit_is_allowed_and_one_more_is_refused(at_limit, past_it, words):
    assert len(parse_level(level_of(*at_limit), "a.toml").rows) == at_limit[0]
    with pytest.raises(LevelError, match=words):
        parse_level(level_of(*past_it), "a.toml")


def test_a_file_may_have_four_megabytes(tmp_path):
    path = tmp_path / "a.toml"
    path.write_bytes(b"map = 'S'\n".ljust(MAX_FILE_BYTES, b"#"))
    assert read_level(path).rows == ("S",)
    with pytest.raises(LevelError, match="limit of 4 MB"):
        parse_level(path.read_text() + "#", "a.toml")
    with path.open("ab") as file:
        file.write("é".encode())
    with pytest.raises(LevelError, match="limit of 4 MB"):
        read_level(path)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("a = " + "[" * 100_000, "nested deeper"),
        ("a = " + "{a=" * 100_000, "nested deeper"),
        ("a." * 100_000 + "a = 1", "nested deeper"),
        ("[" + "'a' . " * 100_000 + "a]", "nested deeper"),
        ("learning.initial = " + "9" * 100_000, "longer than 500"),
        ("learning.initial = 0x" + "f" * 100_000, "longer than 500"),
        (f"tiles.S.actions = [{{ name = '{'x' * 501}', to = 'end' }}]", "at most 500 characters"),
    ],
    ids=range(7),
)
def test_what_would_exhaust_memory_is_refused_in_a_short_message(line, words):
    with pytest.raises(LevelError, match=f"a.toml:2: .*{words}") as caught:
        parse_level(f"map = 'S'\n{line}", "a.toml")
    assert len(str(caught.value)) < 250


def test_keys_and_values_are_counted():
    with pytest.raises(LevelError, match="more than 400,000 keys and values"):
        parse_level(f"map = 'S'\na = {[1] * 400_000}", "a.toml")
