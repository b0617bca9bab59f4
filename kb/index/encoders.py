"""Turn texts into unit vectors: with ONNX Runtime by default, or with sentence-transformers."""

import os
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kb.errors import InputError
from kb.index.model_files import ONNX_MODEL, ONNX_REVISION, model_files
from kb.terminal import tell

Vectors = NDArray[np.float32]
MAX_TOKENS = 256  # as sentence-transformers sets it for this model


class ModelUnavailable(Exception):
    """The default model is not cached and can't be fetched. Search goes on without it."""


class Encoder(Protocol):
    @property
    def name(self) -> str:
        """Changes whenever the vectors would."""

    def encode(self, texts: list[str]) -> Vectors: ...


class OnnxEncoder:
    name = f"{ONNX_MODEL}@{ONNX_REVISION}"

    def __init__(self, tokenizer: Any, session: Any) -> None:
        self.tokenizer = tokenizer
        self.session = session

    @classmethod
    def from_hub(cls, patient: bool = True) -> "OnnxEncoder":
        # Only this stops its telemetry and device id, and only if set before the import.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.enable_cpu_mem_arena = False  # it would keep the largest batch's memory for good
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer_file, model_file = model_files(patient)
            tokenizer = Tokenizer.from_file(tokenizer_file)
            session = onnxruntime.InferenceSession(model_file, options, ["CPUExecutionProvider"])
        except Exception as error:  # three libraries, with no common base for their errors
            raise ModelUnavailable(f"{type(error).__name__}: {first_line(error)}") from error
        tokenizer.enable_truncation(MAX_TOKENS)
        tokenizer.enable_padding()
        return cls(tokenizer, session)

    def encode(self, texts: list[str]) -> Vectors:
        encoded = self.tokenizer.encode_batch(texts)
        ids = np.array([item.ids for item in encoded], dtype=np.int64)
        mask = np.array([item.attention_mask for item in encoded], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        pooled = (self.session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), dtype=np.float32)


class SentenceTransformerEncoder:
    def __init__(self, model: Any, name: str) -> None:
        self.model = model
        self.name = name

    @classmethod
    def from_name(cls, name: str) -> "SentenceTransformerEncoder":
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            advice = "install knownfix with its extra, as in `pip install '.[models]'`"
            raise InputError(f"--model needs sentence-transformers: {advice}") from error
        from transformers.utils import logging

        logging.disable_progress_bar()
        source = os.path.expanduser(name)
        try:
            try:
                model = SentenceTransformer(source, local_files_only=True)
            except OSError:
                tell(f"downloading the model {name}")
                model = SentenceTransformer(source)
        except Exception as error:
            raise InputError(f"can't load the model {name}: {first_line(error)}") from error
        # A name or a folder can come to hold other weights, so the weights are part of the name.
        weights = sum(float(part.detach().double().abs().sum()) for part in model.parameters())
        return cls(model, f"{name}@{weights:.8e}")

    def encode(self, texts: list[str]) -> Vectors:
        vectors = self.model.encode(texts, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]


def load_encoder(model: str | None, patient: bool = True) -> Encoder:
    return SentenceTransformerEncoder.from_name(model) if model else OnnxEncoder.from_hub(patient)
