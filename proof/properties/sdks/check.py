"""Checks requests against the types of the providers' own SDKs. `.ci/sdks` runs it.

Standard input is a JSON array of `[provider, request]`. The SDKs of OpenAI and Anthropic describe
requests as TypedDicts, which nothing checks at run time, so `fits` does; Google's has models.
"""

import collections.abc
import functools
import json
import sys
import types

import anthropic.types
import google.genai.types
import openai.types.chat
import openai.types.responses
import pydantic
import typing_extensions as typing

REQUESTS = {
    "OpenAI chat": {"messages": list[openai.types.chat.ChatCompletionMessageParam]},
    "OpenAI Responses": {"input": openai.types.responses.ResponseInputParam, "instructions": str},
    "Anthropic": {
        "messages": list[anthropic.types.MessageParam],
        "system": str | list[anthropic.types.TextBlockParam],
    },
    "Gemini": {
        "contents": list[google.genai.types.Content],
        "systemInstruction": google.genai.types.Content,
    },
}


@functools.cache
def keys_of(typed_dict):
    """The type of each key, and the keys that are required."""
    marked = typing.get_type_hints(typed_dict, include_extras=True)
    required = {key for key, hint in marked.items() if typing.get_origin(hint) is typing.Required}
    return typing.get_type_hints(typed_dict), required


def fits_keys(value, hints, required=frozenset()):
    return (
        isinstance(value, dict)
        and required <= value.keys() <= hints.keys()
        and all(fits(item, hints[key]) for key, item in value.items())
    )


def fits(value, hint):
    """Whether `value` has the type `hint`. A key that the type does not have is a mistake."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, option) for option in arguments)
    if origin is typing.Literal or str(origin) == "typing.Literal":
        return value in arguments
    if origin in (list, collections.abc.Iterable, collections.abc.Sequence):
        return isinstance(value, list) and all(fits(item, arguments[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(fits(item, arguments[1]) for item in value.values())
    if typing.is_typeddict(hint):
        return fits_keys(value, *keys_of(hint))
    if hint.__module__.startswith("google."):
        try:
            return bool(hint.model_validate_json(json.dumps(value)))
        except pydantic.ValidationError:
            return False
    return origin is None and isinstance(value, hint)


def main():
    requests = json.load(sys.stdin)
    for provider, request in requests:
        if not fits_keys(request, REQUESTS[provider]):
            sys.exit(f"not a request to {provider}: {json.dumps(request)}")
        # The check must be able to fail.
        turns = next(request[key] for key in ("messages", "input", "contents") if key in request)
        turns[-1]["no_such_key"] = 1
        if fits_keys(request, REQUESTS[provider]):
            sys.exit(f"an unknown key passed for {provider}")
    print(f"{len(requests)} requests have the SDKs' types")


main()
