package reconcile

// weighReceipts revises the verdict on a description's claim with what the commits' receipts state.
func (j *judge) weighReceipts(*checkClaim) {}
