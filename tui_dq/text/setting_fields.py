"""The label and the hint of each setting of learning, for the playground's form and the editor's."""

_RATE = "A number from 0 to 1, 1/n, or a power such as"
LABELS_AND_HINTS = {
    "alpha": ("α  step size", f"{_RATE} 1/n^0.8. n counts the updates of an entry."),
    "epsilon": ("ε  exploring", f"{_RATE} 1/n^0.5. n counts the visits to a cell."),
    "gamma": ("γ  discount", "A number from 0 to 1."),
    "initial": ("Initial value", "What every entry holds at step 0."),
}
