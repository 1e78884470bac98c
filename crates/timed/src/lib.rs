//! Internal to misheard. The supported library is the `misheard` crate.
