//! Internal to misheard: the Whisper model and its search
