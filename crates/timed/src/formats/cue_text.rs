//! The text of a subtitle cue, without its tags.

use html_escape::decode_html_entities;

use super::subtitles::Dialect;

/// SRT has no escapes, so any other word in angle brackets, such as `<unk>`, is text there.
const SRT_TAGS: [&str; 10] = ["b", "i", "u", "s", "c", "v", "br", "font", "span", "em"];

/// Each voice of the cue with what it says. There is always at least one.
pub(super) fn voices(cue: &str, dialect: Dialect) -> Vec<(String, String)> {
    let mut voices = Vec::new();
    let mut speaker = "";
    let mut text = String::new();
    let mut rest = cue;
    let mut in_ruby = false;
    while let Some(next) = rest.chars().next() {
        let Some((tag, after)) = tag(rest, dialect) else {
            text.extend(Some(next).filter(|_| !in_ruby));
            rest = &rest[next.len_utf8()..];
            continue;
        };
        rest = after;
        match name(tag).as_str() {
            "v" => {
                let voice = tag.split_once(char::is_whitespace).map_or("", |(_, voice)| voice);
                if voice != speaker {
                    voices.push((std::mem::replace(&mut speaker, voice), std::mem::take(&mut text)));
                }
            }
            // Ruby text spells out how the base text is read; it is not said again.
            "rt" => in_ruby = true,
            "/rt" | "/ruby" => in_ruby = false,
            "br" | "br/" => text.push('\n'),
            _ => {}
        }
    }
    voices.retain(|(_, text)| !text.trim().is_empty());
    if voices.is_empty() || !text.trim().is_empty() {
        voices.push((speaker, text));
    }
    voices.iter().map(|(speaker, text)| (decode(speaker), decode(text))).collect()
}

/// The inside of the tag that `text` starts with, and the text after it.
fn tag(text: &str, dialect: Dialect) -> Option<(&str, &str)> {
    let closed = |inner: &'_ str, marks: [char; 2]| inner.find(marks).filter(|&end| inner[end..].starts_with(marks[1]));
    if let Some(inner) = text.strip_prefix("{\\") {
        return closed(inner, ['{', '}']).map(|end| ("", &inner[end + 1..]));
    }
    let inner = text.strip_prefix('<')?;
    let end = closed(inner, ['<', '>'])?;
    let is_tag = match dialect {
        Dialect::Srt => SRT_TAGS.contains(&name(&inner[..end]).trim_matches('/')),
        Dialect::Vtt => inner.starts_with(|c: char| c == '/' || c.is_ascii_alphanumeric()),
    };
    is_tag.then(|| (&inner[..end], &inner[end + 1..]))
}

fn name(tag: &str) -> String {
    tag.split(|c: char| c == '.' || c.is_whitespace()).next().unwrap_or_default().to_ascii_lowercase()
}

/// Direction marks only steer the display.
fn decode(text: &str) -> String {
    let is_direction_mark = |c| matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}');
    decode_html_entities(text).replace(is_direction_mark, "").replace('\u{a0}', " ").trim().to_owned()
}
