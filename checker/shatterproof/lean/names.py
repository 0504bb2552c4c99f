"""The user's names as Lean identifiers."""

import re
from collections.abc import Container

_KEYWORDS = re.compile(
    """_|Prop|Sort|Type|StateRefT|abbrev|at|attribute|axiom|bif|break|by|calc|catch|class|coinductive|continue|def
    |deriving|do|dsimproc|elab|else|end|example|exists|export|extends|finally|for|forall|from|fun|generalizing|have
    |haveI|hiding|idbg|if|import|in|include|inductive|inferInstanceAs|infix[lr]?|initialize|instance|let|letI|local
    |logNamed.*|macro|match|matches|meta|mut|mutual|namespace|nofun|nomatch|noncomputable|nonrec|notation|omit|opaque
    |open|partial|postfix|prefix|private|protected|public|renaming|repeat|reprove|return|scoped|seal|section|show
    |simproc|sorry|structure|suffices|syntax|then|theorem|this|throw.*|try|universe|unless|unsafe|unseal|until|using
    |variable|where|while|with|_root_|decl_.*|assumed_.*
    |(add_decl|assert_not|builtin|cbv|declare|deprecated|eval|grind|init|let|register|run|show|tactic|with|without)_.*
    |.*_(by|elab|expr|extern|fixpoint|parser|predicate|prec|quot|rules|decl|str|option|suggestions|spelling|verso)
    |dbg_trace|def_eval_config_item|mod_cast|nat_lit|no_index|norm_cast_add_elim|unif_hint|unlock_limits""",
    re.VERBOSE,
)
"""Lean's, and a few more."""
_PLAIN = re.compile("[A-Za-z_α-κμ-ωΑ-ΟΡΤ-Ω][A-Za-z0-9_α-κμ-ωΑ-ΟΡΤ-Ω]*")
_WORD = re.compile(r"«[^»]*»|[^\W\d][\w']*")


def words_in(code: str) -> set[str]:
    return set(_WORD.findall(code))


def fresh(name: str, taken: Container[str]) -> str:
    """An identifier that reads as the name, with primes if that is a keyword or is taken."""
    letters = "".join(c if c.isalnum() or c == "_" else "_" for c in name).replace("decl_", "decl'_") or "claim"
    spelling = "{}" if _PLAIN.fullmatch(letters.replace("'", "")) else "«{}»"
    letters += "'" * bool(_KEYWORDS.fullmatch(letters))
    while spelling.format(letters) in taken:
        letters += "'"
    return spelling.format(letters)
