use std::time::Duration;

use windows_registry::CURRENT_USER;
use windows_sys::Win32::System::SystemInformation::GetTickCount64;

const BOOT_KEY: &str = r"Software\BenbenBoot";
const BOOT_VALUE: &str = "Id";

/// It counts sleep and hibernation, in steps of about 16 ms.
#[allow(unsafe_code)]
pub(super) fn uptime() -> Duration {
    // SAFETY: the function takes nothing and cannot fail.
    Duration::from_millis(unsafe { GetTickCount64() })
}

/// Windows documents no id for a boot, so the first daemon makes one up. A volatile key lives only
/// in memory, until the user logs out.
pub(super) fn boot_id() -> Option<String> {
    let key = CURRENT_USER.options().read().write().create().volatile().open(BOOT_KEY).ok()?;
    if key.get_string(BOOT_VALUE).is_err() {
        key.set_string(BOOT_VALUE, format!("{:016x}", getrandom::u64().ok()?)).ok()?;
    }
    key.get_string(BOOT_VALUE).ok()
}
