"""The default model's files: from the Hub's cache, or downloaded into it once."""

import threading
from pathlib import Path

from kb.terminal import tell

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
ONNX_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILE_SIZES = {"tokenizer.json": 711_661, "onnx/model.onnx": 90_387_606}
BRIEF_SECONDS, PATIENT_SECONDS = 3.0, 60.0  # for the Hub's first reply


def cached_path(file: str) -> Path:
    from huggingface_hub import constants

    repository = Path(constants.HF_HUB_CACHE, f"models--{ONNX_MODEL.replace('/', '--')}")
    return repository / "snapshots" / ONNX_REVISION / file


def is_whole(file: str) -> bool:
    path = cached_path(file)
    return path.is_file() and path.stat().st_size == FILE_SIZES[file]


def check_hub_answers(file: str, seconds: float) -> None:
    """A download would retry for over 20 s. In a thread, as no timeout covers a name look-up."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    trouble: list[Exception] = []

    def ask() -> None:
        try:
            address = hf_hub_url(ONNX_MODEL, file, revision=ONNX_REVISION)
            get_hf_file_metadata(address, timeout=2 * seconds)
        except Exception as error:
            trouble.append(error)

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(seconds)
    if asking.is_alive():
        raise TimeoutError(f"the Hub did not answer in {seconds:.0f} s")
    if trouble:
        raise trouble[0]


def model_files(patient: bool) -> list[str]:
    """The Hub client is asked only for what is missing: it would use the network even then."""
    if wanted := [file for file in FILE_SIZES if not is_whole(file)]:
        from huggingface_hub import hf_hub_download

        check_hub_answers(wanted[0], PATIENT_SECONDS if patient else BRIEF_SECONDS)
        damaged = [file for file in wanted if cached_path(file).exists()]
        why = "again, as its file is damaged" if damaged else "90 MB, once"
        tell(f"downloading the search model {ONNX_MODEL} ({why})")
        for file in wanted:
            hf_hub_download(
                ONNX_MODEL, file, revision=ONNX_REVISION, force_download=file in damaged
            )
    return [str(cached_path(file)) for file in FILE_SIZES]
