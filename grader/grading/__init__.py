"""From the ledger to grades, and what staff decide about them."""
