//! Why a query holds or fails, as data.
