"""Prints the OpenAPI document: `python -m branchrank.api.spec > openapi/openapi.json`."""

import json

from branchrank.api.app import create_app
from branchrank.service.settings import Settings


def render() -> str:
    return json.dumps(create_app(Settings()).openapi(), indent=2)


if __name__ == "__main__":
    print(render())
