/* Rust takes its randomness from this library of Windows 10, which Wine lacks before version 9. */

#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length); /* RtlGenRandom */

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length)
{
    return length <= MAXDWORD && SystemFunction036(buffer, (ULONG)length);
}
