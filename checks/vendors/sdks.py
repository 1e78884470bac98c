"""Each vendor's own SDK, as its manual uses it. Every function sends `wav` to `url` and gives the text that it read."""

import asyncio
import io
from typing import Any


def deepgram(url: str, key: str, wav: bytes, **options: Any) -> str:
    from deepgram import DeepgramClient, DeepgramClientEnvironment

    environment = DeepgramClientEnvironment(base=url, production=url, agent=url, agent_rest=url)
    answer = DeepgramClient(api_key=key, environment=environment).listen.v1.media.transcribe_file(
        request=wav, **options
    )
    return answer.results.channels[0].alternatives[0].transcript


def assemblyai(url: str, key: str, wav: bytes, **options: Any) -> str:
    import assemblyai as aai

    client = aai.Client(settings=aai.Settings(api_key=key, base_url=url, polling_interval=0.01))
    return aai.Transcriber(client=client).transcribe(io.BytesIO(wav), aai.TranscriptionConfig(**options)).text


def elevenlabs(url: str, key: str, wav: bytes, **options: Any) -> str:
    from elevenlabs.client import ElevenLabs

    client = ElevenLabs(api_key=key, base_url=url)
    return client.speech_to_text.convert(file=("audio.wav", wav, "audio/wav"), **options).text


def speechmatics(url: str, key: str, wav: bytes, **options: Any) -> str:
    from speechmatics.batch import AsyncClient, TranscriptionConfig

    async def transcribe() -> str:
        async with AsyncClient(api_key=key, url=f"{url}/v2") as client:
            config = TranscriptionConfig(**options)
            answer = await client.transcribe(io.BytesIO(wav), transcription_config=config, min_polling_interval=0.01)
            words = [(result.type, result.alternatives[0].content) for result in answer.results]
            return "".join(" " * (kind == "word") + text for kind, text in words).strip()

    return asyncio.run(transcribe())


def azure(url: str, key: str, wav: bytes, **options: Any) -> str:
    from azure.ai.transcription import TranscriptionClient, models
    from azure.core.credentials import AzureKeyCredential

    if "max_speakers" in options:
        speakers = models.TranscriptionDiarizationOptions(max_speakers=options.pop("max_speakers"))
        # The SDK forgets this field, and no speaker is told without it (azure-sdk-for-python, issue 44436).
        speakers.enabled = True
        options["diarization_options"] = speakers
    if "phrases" in options:
        options["phrase_list"] = models.PhraseListProperties(phrases=options.pop("phrases"))
    content = models.TranscriptionContent(
        definition=models.TranscriptionOptions(**options), audio=("audio.wav", wav, "audio/wav")
    )
    return TranscriptionClient(url, AzureKeyCredential(key)).transcribe(content).combined_phrases[0].text


def google(
    url: str, key: str, wav: bytes, location: str = "us", recognizer: str = "_", file: str = "", **options: Any
) -> str:
    """With `file`, as `BUCKET/NAME`, it goes through Cloud Storage."""
    from google.cloud import speech_v2, storage
    from google.cloud.speech_v2.services.speech.transports import SpeechRestTransport
    from google.oauth2.credentials import Credentials

    credentials = Credentials(key, quota_project_id="acme")
    client = speech_v2.SpeechClient(transport=SpeechRestTransport(host=url, credentials=credentials))
    request = {
        "recognizer": client.recognizer_path("acme", location, recognizer),
        "config": speech_v2.RecognitionConfig(auto_decoding_config={}, **options),
    }
    if not file:
        return client.recognize({**request, "content": wav}).results[0].alternatives[0].transcript
    bucket, name = file.split("/")
    blob = storage.Client("acme", credentials, client_options={"api_endpoint": url}).bucket(bucket).blob(name)
    blob.upload_from_string(wav, "audio/wav", checksum=None)
    batch = {"files": [{"uri": f"gs://{file}"}], "recognition_output_config": {"inline_response_config": {}}}
    answer = client.batch_recognize({**request, **batch}).result()
    blob.delete()
    return answer.results[f"gs://{file}"].inline_result.transcript.results[0].alternatives[0].transcript
