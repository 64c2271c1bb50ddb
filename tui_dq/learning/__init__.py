"""Update rules and the step around them, interpreted or compiled."""
