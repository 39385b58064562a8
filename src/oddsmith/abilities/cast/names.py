"""Names as people type them, and as results spell them."""

import re
from unicodedata import normalize


def plain_name(text: str) -> str:
    """`killer_croc` for `Killer Croc`. A sign is spelled out, since `+` joins a team."""
    folded = normalize("NFKC", text).casefold().replace("+", " plus ")
    spelled = re.sub(r"(?<!\w)[-−](?=\d)", " minus ", re.sub("['’]", "", folded))
    # Only ASCII punctuation separates: other scripts need their marks.
    return "_".join(re.findall(r"[^\s\x00-/:-@\[-`{-\x9f]+", spelled))
