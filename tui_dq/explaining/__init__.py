"""Why a value is too high or too low: its account, in numbers, in words and on screen."""
