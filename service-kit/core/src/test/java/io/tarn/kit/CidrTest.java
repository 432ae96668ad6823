package io.tarn.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CidrTest {
    @ParameterizedTest
    @CsvSource({
        "10.1.0.0/16, 10.1.0.0, true",
        "10.1.0.0/16, 10.1.255.255, true",
        "10.1.0.0/16, 10.2.0.0, false",
        "10.1.0.0/16, 10.0.255.255, false",
        "192.168.0.128/25, 192.168.0.127, false",
        "192.168.0.128/25, 192.168.0.200, true",
        "10.0.0.1/32, 10.0.0.1, true",
        "10.0.0.1/32, 10.0.0.2, false",
        "0.0.0.0/0, 203.0.113.9, true",
        "0.0.0.0/0, fd00::1, false",
        "::/0, 10.0.0.1, false",
        "::/0, fd00::1, true",
        "fd00:1::/64, fd00:1::9, true",
        "fd00:1::/64, fd00:1:0:1::9, false",
        "2000::/3, 2001:db8::1, true",
        "2000::/3, fd00::1, false",
        "10.0.0.0/8, ::ffff:10.0.0.1, true",
        "127.0.0.0/8, localhost, false",
        "10.0.0.0/8, '', false"
    })
    void holdsTheAddressesThatShareItsPrefix(String cidr, String address, boolean inside) {
        assertThat(new Cidr(cidr).contains(address)).isEqualTo(inside);
    }

    @Test
    void aZoneIsIgnoredWhateverItHolds() {
        assertThat(new Cidr("fe80::/64").contains("fe80::1%a\nb")).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"10.1.2.3/16, 10.1.0.0/16", "9.9.9.9/0, 0.0.0.0/0", "FD00:0:0::1/64, fd00::/64", "::1/128, ::1/128"})
    void isSpeltByItsFirstAddress(String text, String spelt) {
        assertThat(new Cidr(text)).hasToString(spelt);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "10.0.0.0",
                "10.0.0.0/",
                "/8",
                "10.0.0.0/33",
                "10.0.0.0/-1",
                "10.0.0.0/+8",
                "10.0/8",
                "010.0.0.0/8",
                "fd00::/129",
                "fe80::%lo/64",
                "::ffff:10.0.0.0/8",
                "localhost/8",
                " 10.0.0.0/8",
                "10.0.0.0/8/8"
            })
    void refusesAnythingElse(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> new Cidr(text));
    }
}
