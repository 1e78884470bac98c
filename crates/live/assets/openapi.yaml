openapi: 3.1.0
info:
  title: misheard live captions
  version: "1"
  description: The host's token may do everything. A listener's key only reads its own recording, without unclear lines.
security: [{ bearer: [] }, { query: [] }]
paths:
  /v1/recordings:
    get:
      summary: List the recordings, newest first
      responses:
        "200": { description: The list, content: { application/json: { schema: { $ref: "#/components/schemas/Recordings" } } } }
        default: &error { $ref: "#/components/responses/Error" }
    post:
      summary: Make a recording
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/NewRecording" } } } }
      responses:
        "201": &recording { description: The recording, content: { application/json: { schema: { $ref: "#/components/schemas/Recording" } } } }
        default: *error
  /v1/recordings/{id}:
    parameters: &id [{ name: id, in: path, required: true, schema: { type: string } }]
    get: { summary: Describe a recording, responses: { "200": *recording, default: *error } }
    patch:
      summary: Change what is hidden from listeners
      requestBody:
        content: { application/json: { schema: { type: object, required: [confidence], properties: { confidence: { $ref: "#/components/schemas/Hiding" } } } } }
      responses: { "200": *recording, default: *error }
    delete: { summary: Delete its audio and its log, responses: { "204": { description: Deleted }, default: *error } }
  /v1/recordings/{id}/audio:
    parameters: *id
    get:
      summary: Send audio over a WebSocket, or fetch it as WAV
      description: >-
        Over a WebSocket, binary messages are 16-bit little-endian mono samples. The text {"type": "end"} makes the
        last words final, and is answered by {"type": "ended", "seconds"} or {"type": "error", "error"}.
      parameters:
        - { name: sampleRate, in: query, schema: { type: integer, minimum: 8000, maximum: 192000, default: 16000 } }
        - { name: start, in: query, description: "Seconds, for WAV", schema: { type: number } }
        - { name: end, in: query, schema: { type: number } }
      responses: { "101": &socket { description: A WebSocket }, "200": { description: 16 kHz mono, content: { audio/wav: {} } }, default: *error }
  /v1/recordings/{id}/events:
    parameters: *id
    get:
      summary: Follow the events, over a WebSocket or as server-sent events
      description: Each message is an Event.
      parameters:
        - { name: after, in: query, description: The id of the last event seen, schema: { type: integer, default: 0 } }
        - { name: Last-Event-ID, in: header, schema: { type: integer } }
        - { name: replay, in: query, description: Send past events at their own pace, schema: { type: boolean } }
      responses: { "101": *socket, "200": { description: Events, content: { text/event-stream: {} } }, default: *error }
  /v1/recordings/{id}/transcript:
    parameters: *id
    get:
      summary: The transcript as it stands
      parameters:
        - { name: format, in: query, description: jsonl is what misheard score reads, schema: { enum: [json, jsonl, txt, srt, vtt] } }
        - { name: heard, in: query, description: "Without any correction; for the host, and not as json", schema: { type: boolean } }
      responses:
        "200":
          description: The transcript
          content: { application/json: { schema: { $ref: "#/components/schemas/Transcript" } }, application/jsonl: {}, text/plain: {}, application/x-subrip: {}, text/vtt: {} }
        default: *error
  /v1/recordings/{id}/transcript.srt:
    parameters: *id
    get: { summary: The transcript as SRT, responses: { "200": { description: SRT, content: { application/x-subrip: {} } }, default: *error } }
  /v1/recordings/{id}/transcript.vtt:
    parameters: *id
    get: { summary: The transcript as WebVTT, responses: { "200": { description: WebVTT, content: { text/vtt: {} } }, default: *error } }
  /v1/recordings/{id}/export:
    parameters: *id
    get:
      summary: The settings, the transcript and every event
      responses:
        "200": { description: The export, content: { application/json: { schema: { $ref: "#/components/schemas/Export" } } } }
        default: *error
  /v1/recordings/{id}/corrections:
    parameters: *id
    get:
      summary: The corrections of every layer, oldest first
      parameters:
        - { name: cursor, in: query, description: The nextCursor of the page before, schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 100 } }
      responses:
        "200": &corrections { description: Corrections, content: { application/json: { schema: { $ref: "#/components/schemas/Corrections" } } } }
        default: *error
    post:
      summary: Rewrite words and lines, all or none
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Edits" } } } }
      responses: { "200": *corrections, default: *error }
  /v1/corrections/{id}/revert:
    parameters: *id
    post:
      summary: Undo a correction of any layer
      description: The answer is a new correction. Where a later edit overlaps, it is 409, with the ids in error.conflicts.
      responses:
        "200": { description: The revert, content: { application/json: { schema: { $ref: "#/components/schemas/Correction" } } } }
        default: *error
  /v1/audio/transcriptions:
    post:
      summary: Transcribe a file, as OpenAI's route does
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: { type: string, contentMediaType: application/octet-stream }
                model: { type: string, description: "Ignored, as temperature is" }
                language: { type: string }
                prompt: { type: string }
                response_format: { enum: [json, text, srt, vtt, verbose_json] }
                "timestamp_granularities[]": { type: array, items: { enum: [word, segment] } }
                stream: { type: boolean }
      responses:
        "200":
          description: The text
          content: { application/json: { schema: { type: object, required: [text], properties: { text: { type: string } } } }, text/plain: {}, text/event-stream: {} }
        default: *error
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    query: { type: apiKey, in: query, name: token }
  responses:
    Error:
      description: A refusal
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [message, type, code]
                properties: { message: &text { type: string }, type: *text, code: *text, conflicts: &texts { type: array, items: *text } }
  schemas:
    Hiding:
      type: object
      additionalProperties: false
      properties:
        hideBelow: { type: number, minimum: 0, maximum: 1, default: 0.6 }
        showDrafts: { type: boolean, default: false, description: "Listeners see sure drafts, though one may end as an unclear line" }
    NewRecording:
      type: object
      properties:
        { title: *text, language: &optional { type: [string, "null"] }, terms: *texts, script: *text, context: &flag { type: boolean }, confidence: { $ref: "#/components/schemas/Hiding" } }
    Recordings:
      type: object
      required: [recordings]
      properties:
        recordings: { type: array, items: { type: object, properties: { id: *text, title: *text, created: &count { type: integer, minimum: 0 } } } }
    Recording:
      type: object
      additionalProperties: false
      required: [id, title, language, created, state, confidence]
      properties:
        id: *text
        title: *text
        language: *optional
        created: { type: integer, description: Unix seconds }
        state: &state { enum: [idle, live, behind] }
        confidence: { $ref: "#/components/schemas/Hiding" }
        listenerKey: *text
        listenerUrl: *text
        terms: *texts
        script: *text
        scriptPosition: { type: [integer, "null"], description: How many of the script's words the speaker has passed }
        context: *flag
        engine: { type: object }
    Line:
      type: object
      additionalProperties: false
      required: [seq, start, end, text, confidence, final, hidden, changed, words]
      properties:
        seq: *count
        start: &number { type: number, minimum: 0 }
        end: *number
        text: *text
        confidence: *number
        final: *flag
        hidden: { type: boolean, description: Listeners get "Unclear audio" and no words }
        changed: *flag
        words:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [text, start, end, confidence, changed]
            properties: { text: *text, start: *number, end: *number, confidence: *number, joined: *flag, changed: { enum: [terms, script, context, host, null] } }
    Transcript:
      type: object
      additionalProperties: false
      required: [id, text, lines, draft, lastEvent]
      properties:
        id: *text
        text: *text
        lines: { type: array, items: &line { $ref: "#/components/schemas/Line" } }
        draft: { oneOf: [*line, { type: "null" }] }
        lastEvent: *count
    Edits:
      type: object
      additionalProperties: false
      description: Indices count from 0, in the transcript before the request. An empty to deletes. A from that differs is 409.
      properties:
        edits: { type: array, items: { type: object, required: [seq, wordIdx, to], properties: { seq: *count, wordIdx: *count, to: *text, from: *text } } }
        lines: { type: array, items: { type: object, required: [seq, to], properties: { seq: *count, to: *text, from: *text } } }
    Correction:
      type: object
      additionalProperties: false
      required: [id, event, at, seq, wordIdx, from, to, layer, reason, reverts, revertedBy]
      properties:
        { id: *text, event: *count, at: *count, seq: *count, wordIdx: *count, from: *text, to: *text, layer: { enum: [terms, script, context, host] }, reason: *text, reverts: *optional, revertedBy: *optional }
    Corrections:
      type: object
      additionalProperties: false
      required: [corrections]
      properties: { corrections: { type: array, items: &correction { $ref: "#/components/schemas/Correction" } }, nextCursor: *optional }
    Event:
      type: object
      additionalProperties: false
      required: [id, type, at]
      properties:
        id: { type: integer, description: "From 1, without gaps" }
        type: { enum: [transcript.draft, transcript.committed, transcript.amended, transcript.corrected, recording.status, recording.updated] }
        at: { type: integer, description: Unix milliseconds }
        seq: *count
        line: *line
        correction: *correction
        scriptPosition: *count
        confidence: { $ref: "#/components/schemas/Hiding" }
        status: { type: object, required: [state, message], properties: { state: *state, message: *text } }
    Export:
      type: object
      required: [schema, recording, transcript, events]
      properties:
        schema: { const: 1 }
        recording: { $ref: "#/components/schemas/Recording" }
        transcript: { $ref: "#/components/schemas/Transcript" }
        events: { type: array, items: { $ref: "#/components/schemas/Event" } }
