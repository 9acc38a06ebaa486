use std::fs::{self, File};
use std::io;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::time::Duration;
use std::{ptr, thread};

use tempfile::NamedTempFile;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES, FileBasicInfo,
    GetFileInformationByHandleEx,
};
use windows_sys::Win32::System::IO::DeviceIoControl;
use windows_sys::Win32::System::Ioctl::{FSCTL_READ_FILE_USN_DATA, USN_RECORD_V2};

use super::hidden_in;
use crate::private;
use crate::win32::{check, is_any_of};

/// Virus scanners and the search indexer open each new file for a moment, and block its move.
const RENAME_ATTEMPTS: u32 = 20;
const RENAME_PAUSE: Duration = Duration::from_millis(50);

pub(super) fn sync(file: &File, fully: fn(&File) -> io::Result<()>) -> io::Result<()> {
    match fully(file) {
        Err(error) if is_any_of(&error, &[ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED]) => Ok(()),
        synced => synced,
    }
}

/// NTFS flushes a directory that is open for writing. No document promises it, and other volumes
/// refuse in many ways, so only a missing directory is an error.
pub(super) fn sync_dir(dir: &Path) -> io::Result<()> {
    let opened = File::options().write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(dir);
    match opened.and_then(|dir| dir.sync_all()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    for _ in 1..RENAME_ATTEMPTS {
        match fs::rename(from, to) {
            Err(error) if is_any_of(&error, &[ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION]) => {
                thread::sleep(RENAME_PAUSE);
            }
            renamed => return renamed,
        }
    }
    fs::rename(from, to)
}

pub(super) fn write_draft(
    dir: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let mut draft = hidden_in(dir, private::create_file)?;
    fill(draft.as_file_mut())?;
    Ok(draft)
}

pub(super) fn read_exact_at(file: &File, mut buffer: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !buffer.is_empty() {
        let count = file.seek_read(buffer, offset)?;
        if count == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        buffer = &mut buffer[count..];
        offset += count as u64;
    }
    Ok(())
}

pub(super) fn write_all_at(file: &File, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
    while !bytes.is_empty() {
        let count = file.seek_write(bytes, offset)?;
        if count == 0 {
            return Err(io::ErrorKind::WriteZero.into());
        }
        bytes = &bytes[count..];
        offset += count as u64;
    }
    Ok(())
}

/// A copying program can set the time of creation, but not the file's number on its volume.
pub(super) fn identity(path: &Path) -> io::Result<String> {
    Ok(winapi_util::file::information(&inspect(path)?)?.file_index().to_string())
}

pub(super) fn change_mark(path: &Path) -> io::Result<String> {
    let file = inspect(path)?;
    Ok(format!("{} {}", file.metadata()?.len(), change_time(&file)?))
}

/// `CopyFile` may carry the time of change over, but NTFS numbers every change, closing included.
pub(super) fn closed_change_mark(path: &Path) -> io::Result<String> {
    let number = last_change_number(&inspect(path)?).unwrap_or_default();
    Ok(format!("{} {number}", change_mark(path)?))
}

pub(super) fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let held = winapi_util::file::information(file)?;
    let found = winapi_util::file::information(&inspect(path)?)?;
    Ok(held.volume_serial_number() == found.volume_serial_number()
        && held.file_index() == found.file_index())
}

/// Opens a file or directory for its attributes alone, which no other handle can forbid.
fn inspect(path: &Path) -> io::Result<File> {
    File::options()
        .access_mode(FILE_READ_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
}

#[allow(unsafe_code)]
fn change_time(file: &File) -> io::Result<i64> {
    let mut info = FILE_BASIC_INFO::default();
    // SAFETY: the handle is open, and `info` has the type and size that `FileBasicInfo` asks for.
    check(unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileBasicInfo,
            (&raw mut info).cast(),
            size_of_val(&info) as u32,
        )
    })?;
    Ok(info.ChangeTime)
}

/// The file's update sequence number. Only NTFS and ReFS have one.
#[allow(unsafe_code)]
fn last_change_number(file: &File) -> io::Result<i64> {
    // The file's name follows the record, and has at most 255 UTF-16 units.
    #[repr(C)]
    struct Named(USN_RECORD_V2, [u16; 256]);
    let mut record = Named(USN_RECORD_V2::default(), [0; 256]);
    let mut length = 0;
    // SAFETY: the handle is open and not overlapped, and `record` has the size that is given. With
    // no input, the call writes a record of version 2.
    check(unsafe {
        DeviceIoControl(
            file.as_raw_handle(),
            FSCTL_READ_FILE_USN_DATA,
            ptr::null(),
            0,
            (&raw mut record).cast(),
            size_of_val(&record) as u32,
            &raw mut length,
            ptr::null_mut(),
        )
    })?;
    Ok(record.0.Usn)
}
