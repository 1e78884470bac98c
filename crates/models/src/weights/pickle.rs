//! Reads a Python pickle as data. A call in it becomes a record of the call, and nothing is imported or run.

use std::collections::HashMap;
use std::io::{self, BufRead, Read};

/// That of a model with a thousand tensors is about 200 kB.
const MAX_BYTES: u64 = 16 << 20;

/// The place of a value in its [`Pickle`]. Values refer to each other so, and sharing or nesting them costs nothing.
pub(super) type Id = usize;

pub(super) enum Value {
    Integer(i64),
    Text(String),
    /// A tuple or a list.
    Items(Vec<Id>),
    /// Keys and values by turns.
    Dictionary(Vec<Id>),
    /// Such as `torch.FloatStorage`.
    Global(String),
    Call {
        function: Id,
        arguments: Id,
    },
    /// Names something that is stored outside the pickle.
    Persistent(Id),
    /// None, a truth value, a float or a very long integer.
    Other,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum PickleError {
    #[error("its list of tensors is cut short, or over {limit} MiB ({0}); fetch or copy it again", limit = MAX_BYTES >> 20)]
    Read(#[from] io::Error),
    #[error("its list of tensors is damaged; fetch or copy it again")]
    Damaged,
    #[error("it holds more than weights (pickle instruction {0:#04x}); save the model's state_dict() alone")]
    Instruction(u8),
    #[error("it holds more than weights ({0:.80}), and nothing in it is run; save the model's state_dict() alone")]
    Global(String),
}

#[derive(Default)]
pub(super) struct Pickle {
    pub values: Vec<Value>,
    pub root: Id,
    stack: Vec<Id>,
    marks: Vec<usize>,
    memo: HashMap<u64, Id>,
}

impl Pickle {
    /// Leaves `input` at the end of the pickle. A global that `is_known` does not accept is an error.
    pub fn read(input: &mut dyn BufRead, is_known: fn(&str) -> bool) -> Result<Self, PickleError> {
        let input = &mut input.take(MAX_BYTES);
        let mut pickle = Self::default();
        loop {
            let instruction = number(input, 1)? as u8;
            if instruction == b'.' {
                pickle.root = pickle.pop()?;
                return Ok(pickle);
            }
            match pickle.step(instruction, input)? {
                Some(Value::Global(name)) if !is_known(&name) => return Err(PickleError::Global(name)),
                Some(value) => {
                    pickle.stack.push(pickle.values.len());
                    pickle.values.push(value);
                }
                None => {}
            }
        }
    }

    /// Gives the value that the instruction makes, if it makes one. The names are those of Python's `pickletools`.
    fn step(&mut self, instruction: u8, input: &mut dyn BufRead) -> Result<Option<Value>, PickleError> {
        Ok(Some(match instruction {
            // NONE, NEWTRUE, NEWFALSE; BINFLOAT
            b'N' | 0x88 | 0x89 => Value::Other,
            b'G' => number(input, 8).map(|_| Value::Other)?,
            // BININT1, BININT2, BININT, LONG1
            b'K' => Value::Integer(number(input, 1)? as i64),
            b'M' => Value::Integer(number(input, 2)? as i64),
            b'J' => Value::Integer((number(input, 4)? as i32).into()),
            0x8a => match &counted_bytes(input, 1)?[..] {
                mut short @ [.., 0..0x80] if short.len() <= 8 => {
                    let length = short.len();
                    Value::Integer(number(&mut short, length)? as i64)
                }
                _ => Value::Other,
            },
            // SHORT_BINUNICODE, SHORT_BINSTRING; BINUNICODE, BINSTRING
            0x8c | b'U' => Value::Text(String::from_utf8_lossy(&counted_bytes(input, 1)?).into_owned()),
            b'X' | b'T' => Value::Text(String::from_utf8_lossy(&counted_bytes(input, 4)?).into_owned()),
            // EMPTY_TUPLE, EMPTY_LIST; TUPLE; TUPLE1 to TUPLE3; EMPTY_DICT
            b')' | b']' => Value::Items(Vec::new()),
            b't' => Value::Items(self.pop_to_mark()?),
            0x85..=0x87 => Value::Items(self.pop_some(usize::from(instruction - 0x84))?),
            b'}' => Value::Dictionary(Vec::new()),
            // GLOBAL, STACK_GLOBAL
            b'c' => Value::Global(format!("{}.{}", line(input)?, line(input)?)),
            0x93 => {
                let parts = self.pop_some(2)?;
                let [module, name] = [0, 1].map(|at| self.text(parts[at]).ok_or(PickleError::Damaged));
                Value::Global(format!("{:.80}.{:.80}", module?, name?))
            }
            // BINPERSID, REDUCE
            b'Q' => Value::Persistent(self.pop()?),
            b'R' => {
                let arguments = self.pop()?;
                let function = self.pop()?;
                match self.global(function) {
                    Some("collections.OrderedDict") => Value::Dictionary(Vec::new()),
                    _ => Value::Call { function, arguments },
                }
            }
            _ => return self.rearrange(instruction, input).map(|()| None),
        }))
    }

    /// The instructions that make no value.
    fn rearrange(&mut self, instruction: u8, input: &mut dyn BufRead) -> Result<(), PickleError> {
        match instruction {
            // PROTO, FRAME
            0x80 => _ = number(input, 1)?,
            0x95 => _ = number(input, 8)?,
            // MARK; BUILD, which sets attributes that weights do not need
            b'(' => self.marks.push(self.stack.len()),
            b'b' => _ = self.pop()?,
            // BINPUT, LONG_BINPUT, MEMOIZE
            b'q' => _ = self.memo.insert(number(input, 1)?, self.top()?),
            b'r' => _ = self.memo.insert(number(input, 4)?, self.top()?),
            0x94 => _ = self.memo.insert(self.memo.len() as u64, self.top()?),
            // BINGET, LONG_BINGET
            b'h' | b'j' => {
                let key = number(input, if instruction == b'h' { 1 } else { 4 })?;
                self.stack.push(*self.memo.get(&key).ok_or(PickleError::Damaged)?);
            }
            // APPEND, SETITEM, APPENDS, SETITEMS
            b'a' | b's' | b'e' | b'u' => {
                let more = match instruction {
                    b'a' => self.pop_some(1)?,
                    b's' => self.pop_some(2)?,
                    _ => self.pop_to_mark()?,
                };
                let top = self.top()?;
                let (Value::Items(items) | Value::Dictionary(items)) = &mut self.values[top] else {
                    return Err(PickleError::Damaged);
                };
                items.extend(more);
            }
            _ => return Err(PickleError::Instruction(instruction)),
        }
        Ok(())
    }

    fn top(&self) -> Result<Id, PickleError> {
        self.stack.last().copied().ok_or(PickleError::Damaged)
    }

    fn pop(&mut self) -> Result<Id, PickleError> {
        self.stack.pop().ok_or(PickleError::Damaged)
    }

    fn pop_some(&mut self, count: usize) -> Result<Vec<Id>, PickleError> {
        let first = self.stack.len().checked_sub(count).ok_or(PickleError::Damaged)?;
        Ok(self.stack.split_off(first))
    }

    fn pop_to_mark(&mut self) -> Result<Vec<Id>, PickleError> {
        let mark = self.marks.pop().filter(|&mark| mark <= self.stack.len()).ok_or(PickleError::Damaged)?;
        Ok(self.stack.split_off(mark))
    }

    pub fn text(&self, id: Id) -> Option<&str> {
        if let Value::Text(text) = &self.values[id] { Some(text) } else { None }
    }

    pub fn global(&self, id: Id) -> Option<&str> {
        if let Value::Global(name) = &self.values[id] { Some(name) } else { None }
    }

    pub fn items(&self, id: Id) -> Option<&[Id]> {
        if let Value::Items(items) = &self.values[id] { Some(items) } else { None }
    }

    pub fn size(&self, id: Id) -> Option<usize> {
        if let Value::Integer(integer) = self.values[id] { integer.try_into().ok() } else { None }
    }
}

/// Little-endian, of up to 8 bytes.
pub(super) fn number(input: &mut dyn BufRead, length: usize) -> io::Result<u64> {
    let mut bytes = [0; 8];
    input.read_exact(&mut bytes[..length])?;
    Ok(u64::from_le_bytes(bytes))
}

/// If they are cut short, so is the instruction after them.
fn counted_bytes(input: &mut dyn BufRead, length_bytes: usize) -> io::Result<Vec<u8>> {
    let length = number(input, length_bytes)?;
    let mut bytes = Vec::new();
    input.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn line(input: &mut dyn BufRead) -> io::Result<String> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    Ok(line.trim_end().to_owned())
}
