"""A Whisper checkpoint with a LoRA adapter: its loss on a batch, and its transcripts."""

from typing import Any

import numpy
import peft
import torch
import transformers

from .examples import Example
from .progress import Settings

_RATE = 16_000
_MAX_SECONDS = 30
_MAX_CACHED_BYTES = 2 << 30
_IGNORED = -100
_EVERYWHERE = r".*\.(q_proj|v_proj|out_proj|fc1|fc2)"
# Without the decoder's keys and values of the audio, no gradient runs over its 1,500 frames.
_IN_THE_DECODER = r".*decoder.*\.(q_proj|self_attn\.v_proj|out_proj|fc1|fc2)"


class Whisper:
    def __init__(self, settings: Settings, device: str | None) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        found = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        self.device = torch.device(device or found)
        family = transformers.AutoConfig.from_pretrained(settings.model).model_type
        if family != "whisper":
            raise ValueError(f"{settings.model} is a {family} model, and only Whisper can be trained")
        self.processor: Any = transformers.WhisperProcessor.from_pretrained(settings.model)
        self.base: Any = transformers.WhisperForConditionalGeneration.from_pretrained(
            settings.model, dtype=torch.float32
        )
        targets = _IN_THE_DECODER if settings.decoder_only else _EVERYWHERE
        adapter = peft.LoraConfig(r=settings.rank, lora_alpha=2 * settings.rank, target_modules=targets)
        self.model: Any = peft.get_peft_model(self.base, adapter).to(self.device)
        self.is_multilingual = getattr(self.base.generation_config, "is_multilingual", False)
        self.decoder_only = settings.decoder_only
        self.encoded: dict[Example, torch.Tensor] = {}

    def check(self, example: Example) -> None:
        """Raises ValueError for a row that would fail in the middle of training."""
        seconds = len(example.pcm()) / 2 / _RATE
        if seconds > _MAX_SECONDS:
            raise ValueError(f"the row {example.id!r} lasts {seconds:.1f} s; cut it to Whisper's {_MAX_SECONDS} s")
        if sum(map(len, self._tokens(example))) > self.base.config.max_target_positions:
            raise ValueError(f"the text of the row {example.id!r} is longer than Whisper can write")

    def loss(self, batch: list[Example]) -> torch.Tensor:
        self.model.train()
        tokens = [self._tokens(example) for example in batch]
        end = self.processor.tokenizer.eos_token_id
        inputs = self._padded([(opening + text)[:-1] for opening, text in tokens], end)
        # The opening is given when transcribing, so it is not learnt.
        labels = self._padded([[_IGNORED] * (len(opening) - 1) + text for opening, text in tokens], _IGNORED)
        with self._fast_arithmetic():
            return self.model(encoder_outputs=(self._encode(batch),), decoder_input_ids=inputs, labels=labels).loss

    def transcribe(self, batch: list[Example]) -> list[str]:
        """The rows must be of one language."""
        self.model.eval()
        language = {"language": self._language(batch[0]), "task": "transcribe"} if self.is_multilingual else {}
        # An early checkpoint may loop, and twice the longest reference is enough to count that against it.
        longest = max(len(self._tokens(example)[1]) for example in batch)
        room = self.base.config.max_target_positions - len(self._tokens(batch[0])[0])
        with torch.no_grad(), self._fast_arithmetic():
            encoded = transformers.modeling_outputs.BaseModelOutput(last_hidden_state=self._encode(batch))
            ids = self.base.generate(encoder_outputs=encoded, max_new_tokens=min(2 * longest + 8, room), **language)
        return list(self.processor.batch_decode(ids, skip_special_tokens=True))

    def _fast_arithmetic(self) -> torch.autocast:
        on_gpu = self.device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        on_cpu = self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=on_gpu or on_cpu)

    def _language(self, example: Example) -> str:
        code = example.lang.replace("_", "-").split("-")[0].lower()
        code = transformers.models.whisper.tokenization_whisper.TO_LANGUAGE_CODE.get(code, code)
        if not code:
            raise ValueError(f"the row {example.id!r} has no language; give --lang")
        if f"<|{code}|>" not in self.base.generation_config.lang_to_id:
            raise ValueError(
                f"the row {example.id!r} is in {example.lang!r}, which Whisper lacks; give --lang a near one"
            )
        return f"<|{code}|>"

    def _tokens(self, example: Example) -> tuple[list[int], list[int]]:
        """What misheard opens a transcript with, and what should follow."""
        tokenizer = self.processor.tokenizer
        task = [self._language(example), "<|transcribe|>"] if self.is_multilingual else []
        opening = tokenizer.convert_tokens_to_ids(["<|startoftranscript|>", *task, "<|notimestamps|>"])
        text = f" {example.text.strip()}".rstrip()
        return opening, [*tokenizer.encode(text, add_special_tokens=False), tokenizer.eos_token_id]

    def _padded(self, rows: list[list[int]], filler: int) -> torch.Tensor:
        width = max(map(len, rows))
        return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=self.device)

    def _encode(self, batch: list[Example]) -> torch.Tensor:
        if not self.decoder_only:
            return self._encode_afresh(batch)
        return torch.stack([self._encode_once(example) for example in batch]).to(self.device, torch.float32)

    def _encode_once(self, example: Example) -> torch.Tensor:
        """The encoder is frozen and takes most of the time, so its output is kept while there is room."""
        frames = self.encoded.get(example)
        if frames is None:
            self.base.model.encoder.eval()
            with torch.no_grad():
                frames = self._encode_afresh([example])[0].to("cpu", torch.bfloat16)
            if (len(self.encoded) + 1) * frames.nbytes <= _MAX_CACHED_BYTES:
                self.encoded[example] = frames
        return frames

    def _encode_afresh(self, batch: list[Example]) -> torch.Tensor:
        samples = [numpy.frombuffer(example.pcm(), "<i2").astype(numpy.float32) / 32768 for example in batch]
        with torch.autocast("cpu", enabled=False):
            features = self.processor.feature_extractor(samples, sampling_rate=_RATE, return_tensors="pt")
        return self.base.model.encoder(features.input_features.to(self.device)).last_hidden_state
