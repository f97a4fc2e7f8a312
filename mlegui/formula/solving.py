"""Rearranging an equation in which the unknown stands once."""

from mlegui.formula.syntax import Call, Name, Number, Tree, names_in


def isolate(left: Tree, right: Tree, name: str) -> Tree | None:
    """`name`, from left = right, by undoing each operation on it. None if one cannot be undone."""
    while isinstance(left, Call):
        holding = [k for k, part in enumerate(left.arguments) if name in names_in(part)]
        if len(holding) != 1:
            return None
        first, other = holding == [0], left.arguments[-1 - holding[0]]
        match left.function:
            case "+":
                right = Call("-", (right, other))
            case "-":
                right = Call("+", (right, other)) if first else Call("-", (other, right))
            case "*":
                right = Call("/", (right, other))
            case "/":
                right = Call("*", (right, other)) if first else Call("/", (other, right))
            case "^" if first:
                right = Call("^", (right, Call("/", (Number(1), other))))
            case "sqrt":
                right = Call("*", (right, right))
            case "neg" | "exp" | "log":
                right = Call({"neg": "neg", "exp": "log", "log": "exp"}[left.function], (right,))
            case _:
                return None
        left = left.arguments[holding[0]]
    return right if left == Name(name) else None
