"""What an operator can set. Each field is also a variable, such as `BRANCHRANK_REDIS_URL`."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import ByteSize, Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from branchrank.formats import Limits
from branchrank.service.machine import memory_limit

IN_PROCESS = "memory://"
MIB, GIB = 1 << 20, 1 << 30


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BRANCHRANK_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        hide_input_in_errors=True,  # a Redis URL can hold a password
    )

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    api_keys: Annotated[list[SecretStr], NoDecode, Field(exclude=True)] = []
    data_dir: Path = Path("branchrank-data")
    redis_url: str = IN_PROCESS
    workers: Annotated[int, Field(ge=0)] = 2
    memory_bytes: ByteSize = Field(default_factory=lambda: ByteSize(memory_limit() * 3 // 4), gt=0)
    memory_cache_bytes: ByteSize = ByteSize(2 * GIB)
    redis_cache_bytes: ByteSize = ByteSize(1 * GIB)
    max_upload_bytes: ByteSize = ByteSize(16 * GIB)
    max_json_bytes: ByteSize = ByteSize(64 * MIB)
    max_queued: Annotated[int, Field(ge=1)] = 10_000
    max_queries: Annotated[int, Field(ge=1, le=16)] = 4
    max_job_seconds: Annotated[float, Field(gt=0)] = 24 * 3600
    limits: Limits = Limits()
    retention_days: Annotated[float, Field(gt=0)] | None = None
    import_dir: Path | None = None
    checkpoint_seconds: Annotated[float, Field(gt=0)] = 60
    dask_scheduler: str | None = None
    s3_url: str | None = None
    s3_endpoint: str | None = None
    s3_region: str | None = None
    # Keys are never passed on. Each process reads them from its own environment.
    s3_access_key_id: Annotated[SecretStr | None, Field(exclude=True)] = None
    s3_secret_access_key: Annotated[SecretStr | None, Field(exclude=True)] = None
    s3_cache_bytes: ByteSize = ByteSize(20 * GIB)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("api_keys", mode="before")
    @classmethod
    def _split_keys(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        keys = [key.strip() for key in given.split(",") if key.strip()]
        if not keys or not (given.isascii() and all(map(str.isprintable, keys))):
            raise ValueError("must be one or more keys of ASCII characters, separated by commas")
        return keys

    @field_validator("log_level", mode="before")
    @classmethod
    def _in_any_case(cls, level: str) -> str:
        return level.lower()

    @field_validator("redis_url")
    @classmethod
    def _check_scheme(cls, url: str) -> str:
        if not url.startswith((IN_PROCESS, "redis://", "rediss://", "unix://")):
            raise ValueError("must start with redis://, rediss:// or unix://")
        return url

    @property
    def embedded(self) -> bool:
        """Whether Redis lives inside this process, where no other can reach it."""
        return self.redis_url.startswith(IN_PROCESS)
