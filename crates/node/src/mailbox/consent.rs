//! Whether the user has agreed to relays. Until then, none is called.

use benben_model::{Code, Failure};

use crate::barrier::Scope;
use crate::outbox::Outbox;
use crate::{Archive, Keyspace, schema};

const KEY: &[u8] = b"mailbox/enabled";

#[derive(Debug)]
pub(super) struct Consent {
    in_config: Option<bool>,
    answer: Option<bool>,
}

impl Consent {
    pub(super) fn new(in_config: Option<bool>) -> Self {
        Self { in_config, answer: None }
    }

    pub(super) fn load(&mut self, archive: &mut impl Archive) -> Result<(), Failure> {
        self.answer = schema::get(archive, Keyspace::Settings, KEY)?;
        Ok(())
    }

    pub(super) fn get(&self) -> Option<bool> {
        self.in_config.or(self.answer)
    }

    pub(super) fn is_given(&self) -> bool {
        self.get() == Some(true)
    }

    pub(super) fn set(&mut self, answer: bool, out: &mut Outbox) -> Result<(), Failure> {
        if let Some(fixed) = self.in_config.filter(|&fixed| fixed != answer) {
            let message = format!(
                "the config sets `enabled = {fixed}` under `[mailbox]`; change or remove that line, \
                 and restart the daemon"
            );
            return Err(Failure::new(Code::BAD_CONFIG, message));
        }
        self.answer = Some(answer);
        out.put(Scope::Settings, Keyspace::Settings, KEY, &answer);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fixtures::commit;

    #[test]
    fn an_answer_is_kept_and_the_config_overrules_it() {
        let (mut out, mut archive) = (Outbox::default(), MemoryArchive::default());
        Consent::new(None).set(true, &mut out).unwrap();
        commit(&mut out, &mut archive);
        let (mut open, mut fixed) = (Consent::new(None), Consent::new(Some(false)));
        assert_eq!(open.get(), None);
        open.load(&mut archive).unwrap();
        fixed.load(&mut archive).unwrap();
        assert_eq!((open.get(), fixed.get()), (Some(true), Some(false)));
        assert_eq!(fixed.set(true, &mut out).unwrap_err().code, Code::BAD_CONFIG);
    }
}
