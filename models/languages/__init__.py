"""What is known of each language, as data, and which language a text is in."""

from .codes import UNDETERMINED, language_code, language_name
from .detection import detect_language
from .profile import Profile, profile

__all__ = [
    "UNDETERMINED",
    "Profile",
    "detect_language",
    "language_code",
    "language_name",
    "profile",
]
