package io.tarn.cli.api;

import java.util.Optional;

/** An address, together with the tokens that may be sent to it. Safe for use by several threads. */
public interface Caller {
    Address address();

    /** A token that has not expired; empty for a caller who is nobody. */
    Optional<String> token();

    boolean canRenew();

    /** Gets a new token in place of the last one, if it can. */
    void renew();

    static Caller anonymous(Address address) {
        return new Fixed(address, Optional.empty());
    }

    record Fixed(Address address, Optional<String> token) implements Caller {
        @Override
        public boolean canRenew() {
            return false;
        }

        @Override
        public void renew() {}

        @Override
        public String toString() {
            return address.toString();
        }
    }
}
