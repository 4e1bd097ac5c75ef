"""The ways to say a written number. Spoken words are never turned into digits."""
