package q;

import lombok.*;
import lombok.experimental.*;

// generated.jar holds what Lombok makes of this: see All.java
@Data class Bean { int xPos; @NonFinal boolean isOpen; }
@Value @Builder(setterPrefix = "with") class Built { int aValue; }
@Data class Empty { @NonFinal int a; }
@Data class Derived extends Empty { int b; }
class Unmarked { int a = 0; public int b = 0; static int c; }
@FieldDefaults(makeFinal = false) class Overruled { int a; }
@FieldNameConstants class Named { int firstName = 0; }
@CustomLog class Logs {}
@SuperBuilder class Base { int a; }
@SuperBuilder class Sub extends Base { int b; }
@RequiredArgsConstructor class Checked { @NonFinal @javax.annotation.Nonnull String a; @NonFinal String b; }
