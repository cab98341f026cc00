//! One use of each Rust feature that shows in a symbol.
#![allow(uncommon_codepoints, mixed_script_confusables)]
use std::collections::HashMap;
use std::fmt::Debug;

pub trait Area { fn area(&self) -> u32 { 0 } }
pub struct Square<T>(T);
impl<T> Area for Square<T> { fn area(&self) -> u32 { 1 } }
impl Area for [(u8, &'static str); 2] {}
impl Area for *mut fn(i8) -> ! { fn area(&self) -> u32 { 2 } }
impl<T> Square<T> { pub fn side<U>(&self) {} }

pub fn of<T: ?Sized>() {}
pub fn constants<const N: usize, const I: i64, const B: bool, const C: char>() {}
pub fn größe() {}
pub fn 面積を計算する() {}

pub fn uses(table: &mut HashMap<String, Vec<u8>>) {
    Square(1u16).area();
    Square(1.5f32).side::<()>();
    [(1, ""); 2].area();
    of::<(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f64, bool, char)>();
    of::<(&str,)>();
    of::<&mut [*const [u8; 4]]>();
    of::<unsafe extern "C" fn(u8, ...) -> i32>();
    of::<extern "C-unwind" fn()>();
    of::<for<'a, 'b> fn(&'a u8, &'b mut u8) -> &'a u8>();
    of::<dyn Iterator<Item = u8> + Send>();
    of::<dyn for<'a> Fn(&'a str) -> Box<dyn Debug + 'a>>();
    constants::<3, -5, true, 'x'>();
    constants::<{ usize::MAX }, 0, false, '\n'>();
    constants::<0, 1, false, '∂'>();
    let owned = String::new();
    let boxed: Box<dyn FnOnce() -> usize> = Box::new(move || (|| owned.len())());
    table.entry(boxed().to_string()).or_default().push(1);
}
