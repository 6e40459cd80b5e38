"""The base of every group of settings, and the reading of YAML files."""

import difflib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import pydantic
import yaml

from khepera_rl.errors import InputError

S = TypeVar("S", bound="Settings")
MAX_FILE_BYTES = 1_000_000


class Settings(pydantic.BaseModel):
    """Frozen, documented and validated values. Unknown names are refused."""

    model_config = pydantic.ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
    )

    @classmethod
    def parse(cls: type[S], values: Any, section: str = "") -> S:
        """Validate `values`, or name the first one at fault."""
        try:
            return cls.model_validate(values)
        except pydantic.ValidationError as error:
            faults = error.errors()
        fault = next((f for f in faults if f["type"] == "extra_forbidden"), faults[0])
        name = ".".join(filter(None, [section, *map(str, fault["loc"])]))
        if fault["type"] == "extra_forbidden":
            group: Any = cls
            for part in fault["loc"][:-1]:
                group = group.model_fields[part].annotation
            raise InputError(
                f"unknown setting {name}; {hint(fault['loc'][-1], group.model_fields)}"
            )
        if fault["type"] == "missing":
            raise InputError(f"{name} is missing")
        if fault["type"] == "value_error":
            raise InputError(f"{name}: {fault['ctx']['error']}".removeprefix(": "))
        reason = "should be a group of settings" if fault["type"] == "model_type" else fault["msg"]
        raise InputError(f"{name} is {fault['input']!r:.60}, but {reason.replace('Input', 'it')}")

    def documented(self, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
        """Each value's dotted name, the value, and what it means."""
        for name, field in type(self).model_fields.items():
            value = getattr(self, name)
            if isinstance(value, Settings):
                yield from value.documented(f"{prefix}{name}.")
            else:
                yield f"{prefix}{name}", value, " ".join((field.description or "").split())


def hint(word: object, known: Mapping[str, Any]) -> str:
    """What the user may have meant by an unknown name."""
    close = difflib.get_close_matches(str(word).lower(), known, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes")
    values = parse_yaml(data, str(path))
    if not isinstance(values, dict):
        raise InputError(f"{path} should hold lines of the form `name: value`")
    return values


def parse_yaml(text: str | bytes, source: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise InputError(f"{source}{place}: {error.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{source} is not YAML text: {str(error).splitlines()[0]}") from None


def dump_yaml(values: Mapping[str, Any]) -> str:
    return yaml.dump(dict(values), Dumper=_Dumper, sort_keys=False, allow_unicode=True)


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """{'a': {'b': 1}} as {'a.b': 1}."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        key = f"{prefix}{name}"
        flat |= flatten(value, f"{key}.") if isinstance(value, Mapping) else {key: value}
    return flat


def nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    """{'a.b': 1} as {'a': {'b': 1}}."""
    values: dict[str, Any] = {}
    for key, value in flat.items():
        *groups, name = key.split(".")
        group = values
        for part in groups:
            group = group.setdefault(part, {})
            if not isinstance(group, dict):
                raise InputError(f"{part} cannot be both a value and the group that holds {key}")
        if isinstance(group.get(name), dict):
            raise InputError(f"{key} is a group of settings, not a value")
        group[name] = value
    return values


class _Loader(yaml.SafeLoader):
    """Reads names in any letter case, and refuses one given twice rather than dropping it."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        # A few nested aliases can stand for more data than memory holds, or for a cycle.
        if self.check_event(yaml.AliasEvent):
            mark = self.get_mark()
            raise yaml.MarkedYAMLError(problem="aliases (*name) are not read", problem_mark=mark)
        return super().compose_node(parent, index)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = {}
        for key, value in node.value:
            name = str(self.construct_scalar(key)).lower()
            if name in mapping:
                problem = f"{name} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            mapping[name] = self.construct_object(value, deep=True)
        return mapping


class _Dumper(yaml.SafeDumper):
    """Writes a map as the picture that it is."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> Any:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)
