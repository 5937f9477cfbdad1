"""What the baselines need of PyTorch and transformers, which are the `encoders` extra."""

from typing import Any

from isogloss.core.errors import InputError, import_extra


def pretrained(kind: str, name: str, device: str | None = None, **settings: Any) -> Any:
    """Load a part of a model on the Hub or in a folder. None of its own code is run."""
    import_extra("torch", "encoders")
    library = import_extra("transformers", "encoders")
    level = library.logging.get_verbosity()
    library.logging.set_verbosity_error()  # It would list the pretraining's weights as unused.
    try:
        part = getattr(library, kind).from_pretrained(name, trust_remote_code=False, **settings)
        return part.to(device) if device else part
    except (OSError, ValueError, RuntimeError, AssertionError) as error:
        raise InputError(
            f"the encoder {name} cannot be loaded ({str(error).strip().splitlines()[0]}). "
            f"Check its name or folder{', and --device' if device else ''}."
        ) from None
    finally:
        library.logging.set_verbosity(level)
