package p;

import java.lang.annotation.*;

@Repeatable(Tag.All.class)
public @interface Tag {
    String value();
    int[] sizes() default {2, 1};
    Note note() default @Note;

    @interface All { Tag[] value(); }
    @interface Note { Class<?> of() default Object.class; }
    @Target({ElementType.PARAMETER, ElementType.TYPE_USE}) @interface Both {}
    @Target(ElementType.TYPE_USE) @interface OnType {}
    @Target(ElementType.FIELD) @interface OnField {}
}
