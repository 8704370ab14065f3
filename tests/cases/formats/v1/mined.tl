//! Mined by `rolecall mine`. A call that is listed in some state is a violation where it is not.

// From 1 object.
/// {it} is called in an order that the mined runs never showed
property mined_BufferedOutputStream(
    it: java.io.BufferedOutputStream
) from outside {
    starting event new1 = it.new(java.io.OutputStream) returns _;

    machine {
        initial "initial";
        final "out [after closed], count = 0";

        "initial" -> "out [start], count = 0": new1;
        "out [start], count = 0" -> "out [start], count > 0": it.write(int);
        "out [start], count > 0" -> "out [start], count > 0": it.write(int);
        "out [start], count > 0" -> "out [after closed], count = 0": it.close();
    }
}

// From 1 object.
/// {it} is called in an order that the mined runs never showed
property mined_FileOutputStream(
    it: java.io.FileOutputStream
) from outside {
    starting event new1 = it.new(java.lang.String) returns _;

    machine {
        initial "initial";
        final "alive";

        "initial" -> "alive": new1;
        "alive" -> "alive": it.close() | it.flush() | it.write(byte[], int, int);
    }
}
