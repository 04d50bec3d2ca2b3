//! Integers in decimal.

use std::mem::MaybeUninit;

/// The length of the longest integer. The output may need that room where a short one still fits
/// the limit.
pub(super) const MAX_INTEGER_BYTES: usize = 20;

/// Writes `int` at the start of `room`, and returns its length.
#[inline(never)]
pub(super) fn write_integer(room: &mut [MaybeUninit<u8>; MAX_INTEGER_BYTES], int: i64) -> usize {
    // Counts, indices and most ids have at most eight digits.
    match int {
        0..10_000 => write_short(room, int as u32),
        10_000..100_000_000 => {
            let length = write_short(room, int as u32 / 10_000);
            room[length..][..4]
                .write_copy_of_slice(&four_digits(int as u32 % 10_000).to_le_bytes());
            length + 4
        }
        _ => write_any(room, int),
    }
}

#[inline]
fn write_short(room: &mut [MaybeUninit<u8>], int: u32) -> usize {
    let length = 1 + usize::from(int > 9) + usize::from(int > 99) + usize::from(int > 999);
    room[..4].write_copy_of_slice(&(four_digits(int) >> (8 * (4 - length))).to_le_bytes());
    length
}

/// A number below 10,000 with leading zeros, from the lowest byte on.
#[inline]
fn four_digits(int: u32) -> u32 {
    const PAIRS: [u16; 100] = {
        let (mut pairs, mut pair) = ([0; 100], 0);
        while pair < 100 {
            pairs[pair as usize] = u16::from_le_bytes([b'0' + pair / 10, b'0' + pair % 10]);
            pair += 1;
        }
        pairs
    };
    u32::from(PAIRS[int as usize / 100]) | u32::from(PAIRS[int as usize % 100]) << 16
}

#[inline(never)]
fn write_any(room: &mut [MaybeUninit<u8>], int: i64) -> usize {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(int).as_bytes();
    room[..digits.len()].write_copy_of_slice(digits).len()
}
