//! Small files of each format.

pub const STM: &str = r#";; CATEGORY "0" "" ""
;; LABEL "O" "Overall" "All"
;; CATEGORY "1" "Sex" "Of the speaker"
;; LABEL "F" "Female" ""
;; LABEL "M" "Male" ""
call A ada 0.0 2.0 <O,F> good;tag { morning / day / @ }
call A ada 2.0 4.0 <O,F> ignore_time_segment_in_scoring
call A ada 4.0 6.0 <unk> café
call B obi 1.0 3.0 <O,M>
"#;

pub const CTM: &str = "CALL a 0.1 0.4 good 0.9
CALL a * * <ALT_BEGIN>
CALL a 0.6 0.4 day 0.5
CALL a * * <ALT>
CALL a * * @
CALL a * * <ALT_END>
CALL a 1.5 1.0 noise 0.1
CALL a 9.0 0.5 café 0.8
CALL b 1.0 0.5 yes 0.7
";

pub const SRT: &str = "1
00:00:01,000 --> 00:00:02,500
{\\an8}<i>Good</i> morning,
Ada <unk>

2
00:00:03,000 --> 00:00:04,000 X1:0
42
";

pub const VTT: &str = "WEBVTT - a call
Kind: captions

STYLE
::cue { color: red }

NOTE not said
nor this

first
00:01.000 --> 00:02.500 align:start
<v.loud Ada Eze>Salt &amp; <c.x>pep</c><00:02.000>per</v>
<v Obi>1 &lt; 2 <ruby>漢<rt>kan</rt></ruby>
";

pub const NLP: &str = "token|speaker|ts|endTs|punctuation|case|tags|wer_tags
Ada|1|0.1|0.3|,|UC|[]|['2']
paid|1|||.|LC|[]|[]
$5|1||||LC|['0:MONEY']|['0']
million|1||||LC|['0:MONEY']|['0']
today|2||||LC|[]|['1']
";
pub const ENTITY_TAGS: &str =
    r#"{"0":{"entity_type":"MONEY"},"1":{"entity_type":"DATE"},"2":{"entity_type":"PERSON"}}"#;
pub const SPOKEN_FORMS: &str = r#"{"0":{"candidates":[{"verbalization":["five","million","dollars"]}]}}"#;

pub const SEGLST: &str = r#"[
{"session_id":"call","speaker":"obi","start_time":"2","end_time":"3","words":"yes"},
{"session_id":"call","speaker":"ada","start_time":0,"end_time":1.5,"words":"good day"}]"#;

/// Each reply says "Good day." with "Good" from 0.5 to 1 s. Then come its name, speaker and that word's confidence.
pub const REPLIES: [(&str, &str, Option<f64>, &str); 17] = [
    (
        "Whisper or OpenAI",
        "",
        Some(0.75),
        r#"{"text":" Good day.","segments":[{"start":0.5,"end":2,"text":" Good day.",
        "words":[{"word":" Good","start":0.5,"end":1,"probability":0.75},{"word":" day.","start":1,"end":2}]}]}"#,
    ),
    (
        "Whisper or OpenAI",
        "",
        None,
        r#"{"text":"Good day.","segments":[{"start":0.5,"end":2,"text":" Good day."}],
        "words":[{"word":"Good","start":0.5,"end":1},{"word":"day","start":1,"end":2}]}"#,
    ),
    (
        "Whisper or OpenAI",
        "",
        None,
        r#"{"task":"transcribe","text":"Good day.",
        "words":[{"word":"Good","start":0.5,"end":1},{"word":"day","start":1,"end":2}]}"#,
    ),
    (
        "WhisperX",
        "S0",
        Some(0.75),
        r#"{"word_segments":[],"segments":[{"start":0.5,"end":2,"text":"Good day.",
        "words":[{"word":"Good","start":0.5,"end":1,"score":0.75,"speaker":"S0"},{"word":"day."}]}]}"#,
    ),
    (
        "whisper.cpp",
        "0",
        Some(0.75),
        r#"{"transcription":[{"offsets":{"from":500,"to":2000},"text":" Good day.",
        "speaker":"0","tokens":[{"text":"[_BEG_]","p":0.1},{"text":" Go","offsets":{"from":500,"to":700},"p":0.9},
        {"text":"od","offsets":{"from":700,"to":1000},"p":0.75},{"text":" day","p":1},{"text":".","p":0.2}]}]}"#,
    ),
    (
        "AWS Transcribe",
        "spk_0",
        Some(0.75),
        r#"{"results":{"transcripts":[{"transcript":"Good day."}],
        "speaker_labels":{"segments":[{"start_time":"0.5","speaker_label":"spk_0"}]},"items":[
        {"start_time":"0.5","end_time":"1","alternatives":[{"confidence":"0.75","content":"Good"}]},
        {"start_time":"1","end_time":"2","alternatives":[{"confidence":"1.0","content":"day"}]},
        {"type":"punctuation","alternatives":[{"confidence":"0.0","content":"."}]}]}}"#,
    ),
    (
        "Google",
        "1",
        None,
        r#"{"results":[{"alternatives":[{"transcript":"Good day.","words":[
        {"word":"Good","startTime":"0.500s","endTime":"1s"},{"word":"day.","startTime":"1s","endTime":"2s"}]}]},
        {"alternatives":[{"words":[{"word":"Good","startTime":"0.500s","endTime":"1s","speakerTag":1,"confidence":0},
        {"word":"day.","startTime":"1s","endTime":"2s","speakerTag":1}]}]}]}"#,
    ),
    (
        "Google",
        "2",
        Some(0.75),
        r#"{"response":{"results":[{"alternatives":[{"transcript":"Good day.","words":[
        {"word":"Good","start_offset":{"nanos":500000000},"end_offset":{"seconds":"1"},"confidence":0.75,
        "speaker_label":"2"}]}]}]}}"#,
    ),
    (
        "Azure",
        "1",
        Some(0.75),
        r#"{"recognizedPhrases":[{"recognitionStatus":"Success","speaker":1,"nBest":[{
        "display":"Good day.","words":[{"word":"good","offsetInTicks":5e6,"durationInTicks":5e6,"confidence":0.75}]}]}]}"#,
    ),
    (
        "Azure",
        "1",
        None,
        r#"{"combinedPhrases":[],"phrases":[{"speaker":1,"text":"Good day.",
        "words":[{"text":"Good","offsetMilliseconds":500,"durationMilliseconds":500}]}]}"#,
    ),
    (
        "Azure",
        "",
        Some(0.75),
        r#"{"RecognitionStatus":"Success","NBest":[{"Display":"Good day.",
        "Words":[{"Word":"good","Offset":5000000,"Duration":5000000,"Confidence":0.75}]}]}"#,
    ),
    (
        "Deepgram",
        "0",
        Some(0.75),
        r#"{"results":{"channels":[{"alternatives":[{"transcript":"Good day.","words":[
        {"word":"good","punctuated_word":"Good","start":0.5,"end":1,"confidence":0.75,"speaker":0},
        {"word":"day","punctuated_word":"day.","start":1,"end":2,"speaker":0}]}]}]}}"#,
    ),
    (
        "AssemblyAI",
        "A",
        Some(0.75),
        r#"{"status":"completed","audio_duration":2,"text":"Good day.","words":[
        {"text":"Good","start":500,"end":1000,"confidence":0.75,"speaker":"A"},{"text":"day.","speaker":null}]}"#,
    ),
    (
        "IBM Watson",
        "3",
        Some(0.75),
        r#"{"result_index":0,"speaker_labels":[{"from":0.5,"speaker":3}],"results":[
        {"final":false,"alternatives":[{"transcript":"Goo"}]},{"final":true,"alternatives":[{"transcript":"Good day. ",
        "timestamps":[["Good",0.5,1]],"word_confidence":[["Good",0.75]]}]}]}"#,
    ),
    (
        "Speechmatics",
        "F1",
        Some(0.75),
        r#"{"format":"1.0","job":{},"speakers":[{"time":"0.5","name":"F1"}],"words":[
        {"name":"Good","time":"0.5","duration":"0.5","confidence":"0.75"},{"name":"day","time":"1"},{"name":"."}]}"#,
    ),
    (
        "Speechmatics",
        "S1",
        Some(0.75),
        r#"{"format":"2.9","metadata":{},"results":[{"type":"word","start_time":0.5,
        "end_time":1,"alternatives":[{"content":"Good","confidence":0.75,"speaker":"S1"}]},
        {"type":"word","alternatives":[{"content":"day"}]},{"type":"punctuation","alternatives":[{"content":"."}]}]}"#,
    ),
    (
        "Whisper or OpenAI",
        "",
        Some(0.75),
        r#"{"segments":[{"start":0.5,"end":2,"text":"Good day.","confidence":0.8,
        "words":[{"text":"Good","start":0.5,"end":1,"confidence":0.75}]}]}"#,
    ),
];
