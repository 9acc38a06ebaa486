//! Users and access lists, in the text form that Windows calls SDDL.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fs::File;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::path::Path;
use std::{io, ptr};

use widestring::{U16CStr, U16CString};
use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    ConvertSecurityDescriptorToStringSecurityDescriptorW, ConvertSidToStringSidW,
    ConvertStringSecurityDescriptorToSecurityDescriptorW, GetSecurityInfo, SDDL_REVISION_1,
    SE_FILE_OBJECT, SE_KERNEL_OBJECT, SE_OBJECT_TYPE,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetTokenInformation, OBJECT_SECURITY_INFORMATION,
    OWNER_SECURITY_INFORMATION, PROTECTED_DACL_SECURITY_INFORMATION, SECURITY_MAX_SID_SIZE,
    SetFileSecurityW, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::{check, check_code};

/// The system and the administrators, who can read anything whatever a list says.
const ALL_POWERFUL: [&str; 2] = ["SY", "BA"];

/// The security identifier of this process's user, such as `S-1-5-21-…-1001`.
pub(crate) fn user() -> io::Result<String> {
    // The identifier follows the structure that points to it.
    #[repr(C)]
    struct WithSid(TOKEN_USER, [u8; SECURITY_MAX_SID_SIZE as usize]);
    let mut info = WithSid(TOKEN_USER::default(), [0; _]);
    let (mut token, mut length, mut text) = (ptr::null_mut(), 0, ptr::null_mut());
    // SAFETY: each output is a local of the right type and size, and is read only after the call
    // that writes it has succeeded. The token and the text are ours to free.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        check(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            (&raw mut info).cast(),
            size_of_val(&info) as u32,
            &raw mut length,
        ))?;
        check(ConvertSidToStringSidW(info.0.User.Sid, &raw mut text))?;
        Ok(take_text(text))
    }
}

/// A security descriptor that Windows allocated.
pub(crate) struct Descriptor(*mut c_void);

impl Descriptor {
    pub(crate) fn parse(text: &str) -> io::Result<Self> {
        let text = U16CString::from_str(text).map_err(io::Error::other)?;
        let mut descriptor = ptr::null_mut();
        // SAFETY: the text ends in a zero, and the size may be left unasked.
        check(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                text.as_ptr(),
                SDDL_REVISION_1,
                &raw mut descriptor,
                ptr::null_mut(),
            )
        })?;
        Ok(Self(descriptor))
    }

    pub(crate) fn of_file(file: &File) -> io::Result<Self> {
        Self::of(file.as_raw_handle(), SE_FILE_OBJECT)
    }

    pub(crate) fn of_pipe(pipe: &impl AsRawHandle) -> io::Result<Self> {
        Self::of(pipe.as_raw_handle(), SE_KERNEL_OBJECT)
    }

    /// The owner and the access list of an object that is open with `READ_CONTROL`.
    fn of(object: RawHandle, kind: SE_OBJECT_TYPE) -> io::Result<Self> {
        let mut descriptor = ptr::null_mut();
        // SAFETY: a bad handle is an error, and the parts that are not wanted may be null.
        check_code(unsafe {
            GetSecurityInfo(
                object,
                kind,
                OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                ptr::null_mut(),
                ptr::null_mut(),
                ptr::null_mut(),
                ptr::null_mut(),
                &raw mut descriptor,
            )
        })?;
        Ok(Self(descriptor))
    }

    /// Gives a file or directory this access list, and no inherited one. What is in a directory
    /// already keeps its own.
    pub(crate) fn apply_to(&self, path: &Path) -> io::Result<()> {
        // Only a canonical path may be long.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let path = U16CString::from_os_str(path).map_err(io::Error::other)?;
        let part = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
        // SAFETY: the path ends in a zero, and the descriptor is valid.
        // The newer `SetSecurityInfo` would do, but under Wine it adds the parent's list.
        check(unsafe { SetFileSecurityW(path.as_ptr(), part, self.0) })
    }

    pub(crate) fn admits_only_this_user(&self) -> io::Result<bool> {
        let (list, user) = (self.text(DACL_SECURITY_INFORMATION)?, user_as_written()?);
        // An entry is `(type;flags;rights;;;who)`. With no list at all, everybody is admitted.
        let entries = Vec::from_iter(list.split(['(', ')']).filter(|part| part.contains(';')));
        let mut admitted = entries
            .iter()
            .filter(|entry| !entry.starts_with("D;"))
            .filter_map(|entry| entry.rsplit(';').next());
        Ok(!entries.is_empty() && admitted.all(|who| who == user || ALL_POWERFUL.contains(&who)))
    }

    pub(crate) fn is_owned_by_this_user(&self) -> io::Result<bool> {
        Ok(self.owner()? == user_as_written()?)
    }

    fn owner(&self) -> io::Result<String> {
        Ok(self.text(OWNER_SECURITY_INFORMATION)?.trim_start_matches("O:").to_owned())
    }

    fn text(&self, part: OBJECT_SECURITY_INFORMATION) -> io::Result<String> {
        let mut text = ptr::null_mut();
        // SAFETY: the descriptor is valid, and after a success the text is ours to free.
        unsafe {
            check(ConvertSecurityDescriptorToStringSecurityDescriptorW(
                self.0,
                SDDL_REVISION_1,
                part,
                &raw mut text,
                ptr::null_mut(),
            ))?;
            Ok(take_text(text))
        }
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        // SAFETY: both constructors take memory that is documented to be freed in this way.
        unsafe { LocalFree(self.0) };
    }
}

/// Windows writes some users by two letters, such as `LA` for the first administrator.
fn user_as_written() -> io::Result<String> {
    Descriptor::parse(&format!("O:{}", user()?))?.owner()
}

/// # Safety
///
/// `text` ends in a zero, came from `LocalAlloc`, and is not used again.
unsafe fn take_text(text: *mut u16) -> String {
    // SAFETY: the caller promises it.
    unsafe {
        let copy = U16CStr::from_ptr_str(text).to_string_lossy();
        LocalFree(text.cast());
        copy
    }
}
