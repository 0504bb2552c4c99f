"""The standard definitions, as written."""

from difflib import get_close_matches

from shatterproof.kernel.api import BUILTINS, library
from shatterproof.language.errors import InputError
from shatterproof.language.scope import encodings, standard_sources


def listing(name: str | None) -> str:
    built_in = {key: builtin.arity.usage for key, builtin in sorted(BUILTINS.items()) if key.isidentifier()}
    if name is None:
        files = [file.read_text("utf-8") for file in sorted((encodings() / "standard").glob("*.claims"))]
        return "\n".join([*files, "# Built in\n", *(f"# {usage}" for usage in built_in.values())])
    if name in standard_sources():
        lines = standard_sources()[name].text.splitlines()
        return "\n".join(line for line in lines if line.strip() and not line.startswith("#"))
    if name in built_in:
        return f"# Built in: {built_in[name]}"
    close = get_close_matches(name, library().names(), 1)
    raise InputError(f"there is no standard `{name}`" + (f": did you mean `{close[0]}`?" if close else ""))
