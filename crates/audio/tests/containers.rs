//! Every second of a file is either read, at the time that a player shows, or reported.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use misheard_audio::{Audio, AudioFacts, ChosenTrack, Error, RATE, Selection, from_pcm, to_pcm, to_wav};
use tempfile::TempDir;

type Read = (Vec<f32>, AudioFacts);

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn finish(audio: Result<Audio, Error>) -> Result<Read, Error> {
    let mut audio = audio?;
    Ok((audio.read_all()?, audio.facts()))
}

/// As a file, which must give what an upload and a pipe give.
fn read(bytes: &[u8]) -> Read {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let (samples, facts) = finish(Audio::open(file.path(), Selection::default())).unwrap();
    let pipe = Audio::from_stream("pipe", Cursor::new(bytes.to_vec()), Selection::default());
    for other in [Audio::from_bytes("upload", bytes.to_vec()), pipe] {
        let (_, other) = finish(other).unwrap();
        assert!(other.hash == facts.hash && other.damage.is_some() == facts.damage.is_some(), "{other:?} {facts:?}");
    }
    (samples, facts)
}

fn damage(bytes: &[u8]) -> String {
    read(bytes).1.damage.unwrap_or_default()
}

fn starts(bytes: &[u8], magic: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|&start| bytes[start..].starts_with(magic)).collect()
}

/// The seconds at which a tone begins after a pause.
fn onsets(samples: &[f32]) -> Vec<f64> {
    let loud = Vec::from_iter((0..samples.len()).filter(|&at| samples[at].abs() > 0.15));
    loud.chunk_by(|a, b| b - a < RATE / 4).map(|run| (run[0] as f64 / RATE as f64 * 10.0).round() / 10.0).collect()
}

#[test]
fn an_ogg_file_is_cut_short_only_inside_a_page() {
    let ogg = std::fs::read(in_crate("../../examples/speech/train.ogg")).unwrap();
    let last = *starts(&ogg, b"OggS").last().unwrap();
    // Like a phone's voice note, this ends with a page that is not flagged as the last.
    assert_eq!(damage(&ogg[..last]), "");
    for length in [last - 1, last + 2, last + 20, ogg.len() - 1] {
        assert!(damage(&ogg[..length]).contains("cut short after"), "{length}");
    }
}

#[test]
fn many_joined_files_keep_their_times() {
    for name in ["tone.opus", "tone.ogg", "tone.mp3"] {
        let bytes = std::fs::read(in_crate(&format!("tests/data/{name}"))).unwrap();
        let (samples, facts) = finish(Audio::from_bytes(name, bytes.repeat(40))).unwrap();
        assert!(facts.damage.is_none() && facts.seconds == 60.0, "{name}: {facts:?}");
        assert_eq!(onsets(&samples), Vec::from_iter((0..40).map(|part| 0.5 + 1.5 * f64::from(part))), "{name}");
    }
}

#[test]
fn joined_mp3_files_are_whole_and_a_hole_in_one_is_reported() {
    let mp3 = std::fs::read(in_crate("tests/data/tone.mp3")).unwrap();
    let tagged = [&mp3[..], b"TAG", &[b' '; 125]].concat();
    let (samples, facts) = read(&[&tagged[..], &mp3, &tagged].concat());
    assert_eq!((onsets(&samples), facts.seconds, facts.damage), (vec![0.5, 2.0, 3.5], 4.5, None));
    assert!(damage(&[&mp3[..4000], &mp3].concat()).contains("at 0.9 s"));

    // The first frame is the one that declares the length.
    let bare = &mp3[starts(&mp3, b"\xFF\xFB")[1]..];
    for whole in [&mp3[..], bare] {
        assert_eq!(damage(whole), "");
        let mut zeroed = whole.to_vec();
        zeroed[500..1700].fill(0);
        let (samples, facts) = read(&zeroed);
        assert!(facts.damage.as_ref().is_some_and(|damage| damage.contains("0.3 s or more are lost")), "{facts:?}");
        assert!((facts.seconds - read(whole).1.seconds).abs() < 0.06 && onsets(&samples) == [0.5], "{facts:?}");
        assert!(damage(&[&whole[..500], &whole[1700..]].concat()).contains("breaks off at 0.1 s"));
    }
}

fn sphere(fields: &str, data: &[u8]) -> Vec<u8> {
    [format!("{:1024}", format!("NIST_1A\n   1024\n{fields}\nend_head\n")).as_bytes(), data].concat()
}

#[test]
fn sphere_and_rf64_give_the_samples_of_a_wav_file() {
    let mulaw = std::fs::read(in_crate("tests/data/mulaw.wav")).unwrap();
    let (tone, _) = read(&mulaw);
    let coded = "sample_rate -i 8000\nsample_n_bytes -i 1\nsample_coding -s4 ulaw";
    assert_eq!(read(&sphere(coded, &mulaw[starts(&mulaw, b"data")[0] + 8..])).0, tone);

    let little = to_pcm(&tone);
    let big = Vec::from_iter(little.chunks(2).flat_map(|pair| [pair[1], pair[0]]));
    let fields = |order| format!("sample_count -i 24000\nsample_rate -i 16000\nsample_byte_format -s2 {order}");
    let lengths = [u64::MAX, 48_000, 24_000].map(u64::to_le_bytes).concat();
    let ds64 = [b"RF64\xFF\xFF\xFF\xFFWAVEds64\x1C\0\0\0", &lengths[..], &[0; 4]].concat();
    let rf64 = [&ds64, &to_wav(&[])[12..40], b"\xFF\xFF\xFF\xFF", &little, b"LIST\x04\0\0\0INFO"].concat();
    for bytes in [sphere(&fields("01"), &little), sphere(&fields("10"), &big), rf64] {
        let (samples, facts) = read(&bytes);
        assert!(samples == from_pcm(&little) && facts.damage.is_none(), "{facts:?}");
        assert!(damage(&bytes[..30_000]).contains("of the 1.5 s that it declares"));
    }
}

#[test]
fn an_upload_in_another_format_is_named_with_the_remedy() {
    let mut gsm = to_wav(&[0.0; 100]);
    gsm[20] = 0x31;
    let shorten = sphere("sample_rate -i 8000\nsample_coding -s26 pcm,embedded-shorten-v2.00", b"ajkg");
    for (bytes, name) in [(gsm, "GSM in WAV"), (b"#!AMR\n\x3C\x91".to_vec(), "AMR"), (shorten, "embedded-shorten")] {
        let cause = Audio::from_bytes("upload", bytes).err().unwrap().cause;
        assert!(cause.contains(name) && cause.contains("convert"), "{cause}");
    }
}

/// Two sentences of 4 to 6 s, `a.wav` and `b.wav`, and what ffmpeg makes of them.
struct Studio(TempDir);

impl Studio {
    fn new() -> Self {
        let studio = Self(TempDir::new().unwrap());
        for (name, example) in [("a.wav", "weather"), ("b.wav", "garden")] {
            let (samples, _) = read(&std::fs::read(in_crate(&format!("../../examples/speech/{example}.ogg"))).unwrap());
            std::fs::write(studio.0.path().join(name), to_wav(&samples)).unwrap();
        }
        studio
    }

    fn ffmpeg(&self, arguments: &str) -> Vec<u8> {
        let mut command = Command::new("ffmpeg");
        command.args(["-nostdin", "-v", "error", "-y"]).args(arguments.split(' ')).current_dir(&self.0);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    fn read(&self, name: &str, track: Option<usize>) -> Result<Read, Error> {
        finish(Audio::open(&self.0.path().join(name), Selection { track, ..Selection::default() }))
    }

    fn played(&self, name: &str) -> Vec<f32> {
        from_pcm(&self.ffmpeg(&format!("-i {name} -af aresample=16000:async=1:first_pts=0 -ac 1 -f s16le -")))
    }
}

/// Whether they are as long to 0.1 s, and loud at the same times.
fn agree(ours: &[f32], theirs: &[f32]) -> bool {
    let levels = |samples: &[f32]| {
        Vec::from_iter(samples.chunks(RATE / 20).map(|part| part.iter().map(|it| it * it).sum::<f32>().sqrt()))
    };
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let [a, b] = [ours, theirs].map(levels);
    ours.len().abs_diff(theirs.len()) < RATE / 10 && dot(&a, &b) > 0.98 * (dot(&a, &a) * dot(&b, &b)).sqrt()
}

const VIDEO: &str = "-f lavfi -i color=s=64x64:r=5:d=8";

#[test]
#[ignore = "needs ffmpeg"]
fn whole_files_agree_with_ffmpeg() {
    let studio = Studio::new();
    for arguments in [
        &format!("{VIDEO} -itsoffset 2 -i a.wav -c:v mpeg4 -c:a aac late.mp4"),
        &format!("{VIDEO} -itsoffset 2 -i a.wav -c:v mpeg4 -c:a libopus late.mkv"),
        &format!("{VIDEO} -itsoffset 0.15 -i a.wav -c:v mpeg4 -c:a flac little-late.mkv"),
        &format!("{VIDEO} -itsoffset 2 -i a.wav -c:v mpeg4 -c:a ac3 late-ac3.mkv"),
        &format!("{VIDEO} -i b.wav -c:v mpeg4 -g 100 -c:a aac video.mp4"),
        "-ss 2.5 -i video.mp4 -c copy trimmed.mp4",
        "-i a.wav -c:a libopus -strict experimental opus.mp4",
        "-i a.wav -af adelay=3000 -ar 44100 -q:a 4 -write_xing 0 vbr.mp3",
        "-i a.wav -ar 8000 narrow.mp3",
        "-i a.wav -ar 48000 -ac 2 layer2.mp2",
        "-i a.wav -af adelay=3000 adts.aac",
        "-i a.wav -rf64 always -c:a pcm_s24le rf64.wav",
        "-i a.wav -af pan=5.1|FC=c0 -ar 48000 -c:a aac surround.m4a",
        "-i a.wav -ar 8000 -c:a libgsm_ms gsm.wav",
        "-i a.wav -c:a wmav2 voice.wma",
        "-i a.wav -c:a mp2 stream.ts",
        &format!("{VIDEO} -i a.wav -c:a libmp3lame video.avi"),
    ] {
        studio.ffmpeg(arguments);
        let name = arguments.rsplit(' ').next().unwrap();
        let (samples, facts) = studio.read(name, None).unwrap();
        let played = studio.played(name);
        assert!(facts.damage.is_none() && agree(&samples, &played), "{name}: {} {facts:?}", played.len());
    }
    // ffmpeg itself plays the encoder's delay in this one.
    studio.ffmpeg("-i a.wav -c:a aac -movflags empty_moov+delay_moov -frag_duration 1000000 fragments.mp4");
    assert!(agree(&studio.read("fragments.mp4", None).unwrap().0, &studio.played("a.wav")));
    let parts = ["narrow.mp3", "vbr.mp3", "narrow.mp3"];
    let (joined, facts) = read(&parts.map(|name| std::fs::read(studio.0.path().join(name)).unwrap()).concat());
    assert!(facts.damage.is_none() && agree(&joined, &parts.map(|name| studio.played(name)).concat()), "{facts:?}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_default_track_is_the_one_marked_with_ffmpeg() {
    let studio = Studio::new();
    let [a, b] = ["a.wav", "b.wav"].map(|name| studio.read(name, None).unwrap().0);
    for (codec, name) in [("libopus", "two.mkv"), ("aac", "two.mp4"), ("wavpack", "other.mkv")] {
        let marks = "-disposition:a:0 0 -disposition:a:1 default";
        studio.ffmpeg(&format!("-i a.wav -i b.wav -map 0 -map 1 -c:a {codec} {marks} {name}"));
        for (wanted, number, expected) in [(None, 2, &b), (Some(1), 1, &a)] {
            let (samples, facts) = studio.read(name, wanted).unwrap();
            assert!(agree(&samples, expected) && facts.damage.is_none(), "{name} {wanted:?} {facts:?}");
            assert_eq!(facts.track, Some(ChosenTrack { number, of: 2 }));
        }
        assert!(studio.read(name, Some(3)).unwrap_err().cause.contains("no audio track 3; it has 2"));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_cut_or_a_hole_is_reported_in_files_made_with_ffmpeg() {
    let studio = Studio::new();
    let mut unreported = Vec::new();
    for ending in ["b.mp3", "b.flac", "b.ogg", "b.opus", "b.webm", "-movflags faststart b.m4a", "b.wma", "b.wv"] {
        studio.ffmpeg(&format!("-stream_loop 3 -i b.wav {ending}"));
        let name = ending.rsplit(' ').next().unwrap();
        let path = studio.0.path().join(name);
        let whole = std::fs::read(&path).unwrap();
        let third = whole.len() / 3;
        let zeroed = [&whole[..third], &vec![0; third], &whole[2 * third..]].concat();
        for (fault, bytes) in [("cut", &whole[..2 * third]), ("zeroed", &zeroed)] {
            std::fs::write(&path, bytes).unwrap();
            if studio.read(name, None).is_ok_and(|(_, facts)| facts.damage.is_none()) {
                unreported.push((name, fault));
            }
        }
    }
    assert_eq!(unreported, []);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_playlist_reaches_no_server_with_ffmpeg() {
    let studio = Studio::new();
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    let playlist = format!("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://{address}/a.ts\n#EXT-X-ENDLIST\n");
    std::fs::write(studio.0.path().join("list.m3u8"), playlist).unwrap();
    server.set_nonblocking(true).unwrap();
    assert!(studio.read("list.m3u8", None).is_err() && server.accept().is_err());
}
