//! Testing whether a constant in the rules is a value of its declared Rust type.
//!
//! That takes `Deserialize`, which a type that only goes to Prolog need not have. The generated code
//! calls `(&Type::<T>::NEW).conversion()`. Rust prefers the method that needs no further `&`, which
//! is that of [`Readable`], and takes that of [`Unreadable`] for the other types.

use crate::messages::Result;
use crate::values::Term;
use serde::de::DeserializeOwned;
use std::marker::PhantomData;

pub type Conversion = fn(&Term) -> Result<()>;

pub struct Type<Value: ?Sized>(PhantomData<Value>);

impl<Value: ?Sized> Type<Value> {
    pub const NEW: Self = Type(PhantomData);
}

pub trait Readable {
    fn conversion(&self) -> Conversion;
}

impl<Value: DeserializeOwned> Readable for Type<Value> {
    fn conversion(&self) -> Conversion {
        |term| term.to::<Value>().map(drop)
    }
}

pub trait Unreadable {
    fn conversion(&self) -> Conversion {
        |_| Ok(())
    }
}

impl<Value: ?Sized> Unreadable for &Type<Value> {}
