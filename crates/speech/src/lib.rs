//! Internal to misheard: from a recording to timed lines, with any recogniser
