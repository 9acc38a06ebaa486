//! The name that the owner plays under.

use benben_model::{Code, Failure, view};
use benben_protocol::Name;

use crate::barrier::Scope;
use crate::outbox::Outbox;
use crate::schema::{self, setting};
use crate::{Archive, Config, Keyspace};

#[derive(Debug)]
pub(crate) struct Profile {
    configured: Option<Name>,
    stored: Option<Name>,
    default: Name,
}

impl Profile {
    pub(crate) fn new(config: &Config) -> Self {
        Self { configured: config.name.clone(), stored: None, default: config.default_name.clone() }
    }

    pub(crate) fn load(&mut self, archive: &mut impl Archive) -> Result<(), Failure> {
        self.stored = schema::get(archive, Keyspace::Settings, setting::NAME)?;
        Ok(())
    }

    pub(crate) fn name(&self) -> Name {
        self.chosen().unwrap_or(&self.default).clone()
    }

    pub(crate) fn view(&self) -> view::Profile {
        view::Profile::new(self.name(), self.chosen().is_some())
    }

    pub(crate) fn set_name(&mut self, name: Name, out: &mut Outbox) -> Result<(), Failure> {
        if self.configured.is_some() {
            let message = "the config file sets your name; change it there";
            return Err(Failure::new(Code::REFUSED, message));
        }
        out.put(Scope::Settings, Keyspace::Settings, setting::NAME, &name);
        self.stored = Some(name);
        Ok(())
    }

    fn chosen(&self) -> Option<&Name> {
        self.configured.as_ref().or(self.stored.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::config;

    #[test]
    fn a_login_name_is_not_chosen_and_the_config_cannot_be_overruled() {
        let (mut out, name) = (Outbox::default(), Name::lossy("Ada"));
        let mut profile = Profile::new(&config());
        assert!(!profile.view().chosen);
        profile.set_name(name.clone(), &mut out).unwrap();
        assert_eq!(profile.view(), view::Profile::new(name.clone(), true));
        let mut fixed = Profile::new(&Config { name: Some(name.clone()), ..config() });
        assert_eq!(fixed.set_name(name, &mut out).unwrap_err().code, Code::REFUSED);
    }
}
