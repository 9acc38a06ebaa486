//! The names that release 1 gave to some of [`Table`]'s methods.

use super::{Refused, Table};
use crate::Text;
use crate::entry::{Audience, Chat, Verified};

#[allow(missing_docs, reason = "each note names the method that has them")]
impl Table {
    #[deprecated = "now `may_sign`"]
    pub fn check_caution(&self) -> Result<(), Refused> {
        self.may_sign()
    }

    #[deprecated = "now `mark_restored`"]
    pub fn doubt(&mut self) {
        self.mark_restored();
    }

    #[deprecated = "now `request_receipts`"]
    pub fn hurry(&mut self) {
        self.request_receipts();
    }

    #[deprecated = "now `read_chat`"]
    pub fn hear(&self, entry: &Verified, chat: &Chat) -> Option<(Audience, Text)> {
        self.read_chat(entry, chat)
    }
}
