"""A student who works an exercise from its text alone, with arithmetic that owes nothing to the product."""

import re
from fractions import Fraction
from statistics import mean

NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"


class Student:
    def __init__(self, rule, lines):
        """`lines` are a practice screen's, or those of one exercise of a worksheet."""
        self.rule, self.prose = rule, " ".join(" ".join(lines).split())
        self.rows, self.actions = {}, []
        for line in lines:
            label, *cells = re.split(r"\s*\|\s*|\s{3,}", line.strip(" |"))
            if label.startswith("at ") and cells:
                self.actions += (heading := cells)
            elif re.fullmatch("[A-Q]( selects| evaluates)?", label) and cells:
                self.rows.setdefault(label[0], {}).update(zip(heading, map(Fraction, cells), strict=True))
        self.mine, old = self.said(rf"old ([A-Q]).+? = ({NUMBER})").groups()
        self.old, self.ends = Fraction(old), "The episode ends" in self.prose
        self.reward, self.alpha, self.gamma = map(self.given, "rαγ")

    def said(self, pattern):
        return re.search(pattern, self.prose)

    def given(self, name):
        return Fraction(self.said(rf" {name} = ({NUMBER})")[1])

    def pick(self, row, extreme=max):
        told = self.said(rf"The {'highest' if extreme is max else 'lowest'} action is a tie.*?: take (.+?)\.")
        return told[1] if told else extreme(self.actions, key=row.get)

    def expectation(self, selector, evaluator):
        greedy = [action for action in self.actions if selector[action] == max(selector.values())]
        if told := self.said(r"Take as greedy: (.+?)\."):
            greedy = re.split(", | and ", told[1])
        of_greedy, of_all = mean(evaluator[action] for action in greedy), mean(evaluator.values())
        if told := self.said(rf"over those is ({NUMBER})"):
            of_greedy = Fraction(told[1])
        if told := self.said(rf"over all of them is ({NUMBER})"):
            of_all = Fraction(told[1])
        return (1 - self.given("ε")) * of_greedy + self.given("ε") * of_all

    def lookup(self):
        if self.ends:
            return 0
        mine, everyone = self.rows[self.mine], list(self.rows.values())
        others = [row for row in everyone if row is not mine] or [mine]
        other, best = others[0], self.pick(mine)
        match self.rule:
            case "q":
                return max(mine.values())
            case "double" | "ensemble":
                return mean(row[best] for row in others)
            case "inverse":
                return mine[self.pick(other)]
            case "clipped":
                return min(mine[best], other[best])
            case "weighted":
                distance = abs(other[best] - other[self.pick(mine, min)])
                share = distance and distance / (self.given("c") + distance)
                if told := self.said(rf"take w = ({NUMBER})"):
                    share = Fraction(told[1])
                return share * mine[best] + (1 - share) * other[best]
            case "maxmin" | "averaged":
                combine = min if self.rule == "maxmin" else mean
                return max(combine(row[action] for row in everyone) for action in self.actions)
            case "sarsa" | "double-sarsa":
                return other[self.said(r"chooses a′ = (.+?)\.")[1]]
            case "expected-sarsa" | "double-expected-sarsa":
                return self.expectation(mine, other)
            case "self-correcting":
                beta = self.given("β")
                return mine[self.pick({each: q - beta * (q - other[each]) for each, q in mine.items()})]
        raise AssertionError(self.rule)

    def new(self, lookup=None, gamma=None, rounded=lambda value: value):
        lookup = rounded(self.lookup() if lookup is None else lookup)
        target = rounded(self.reward + (gamma or self.gamma) * lookup)
        return self.old + self.alpha * (target - self.old)

    def mistakes(self):
        """The answers of those mistakes that the student knows, by name."""
        mine, target = self.rows[self.mine], self.reward + self.gamma * self.lookup()
        answers = {
            "giving the target in place of the new value": target,
            "not subtracting the old value": self.old + self.alpha * target,
        }
        if self.ends:
            return answers | {"a lookup at an ending": self.new(max(mine.values()))}
        answers["leaving out γ"] = self.new(gamma=1)
        if self.rule == "sarsa":
            answers["the max in place of a′"] = self.new(max(mine.values()))
        if self.rule == "double":
            other = self.rows["AB".replace(self.mine, "")]
            answers["the table's own max"] = self.new(max(mine.values()))
            answers["the other table's max"] = self.new(max(other.values()))
            if list(other.values()).count(max(other.values())) == 1:
                answers["swapped roles"] = self.new(mine[max(other, key=other.get)])
        return answers
