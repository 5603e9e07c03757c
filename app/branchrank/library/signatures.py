"""Shows `help()` the keywords that an editor reads from a function's `**options`."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, get_args

from pydantic import BaseModel

_Function = TypeVar("_Function", bound=Callable[..., Any])
_BY_NAME = inspect.Parameter.KEYWORD_ONLY


def spelled_out(*models: type[BaseModel]) -> Callable[[_Function], _Function]:
    """The `models` have the options' defaults and meanings, and a job kind's has its account."""
    fields = {name: field for model in models for name, field in model.model_fields.items()}

    def decorate(function: _Function) -> _Function:
        *own, rest = (signature := inspect.signature(function)).parameters.values()
        meanings = []
        for name, hint in get_args(rest.annotation)[0].__annotations__.items():
            default = fields[name].default if name in fields else None
            own.append(inspect.Parameter(name, _BY_NAME, default=default, annotation=hint))
            if name in fields and fields[name].description:
                meanings.append(f"{name}: {fields[name].description}")
        account = inspect.getdoc(models[0] if "kind" in fields else function)
        function.__doc__ = "\n".join([f"{account}\n", *meanings])
        vars(function)["__signature__"] = signature.replace(parameters=own)
        return function

    return decorate
