import java.util.*;

class Mail { // $ product
    private Mail(Draft draft) {}
    static class Draft { // $ builder variant:fluent
        private final List<String> readers = new ArrayList<>();
        private String subject;
        Draft to(String reader) { readers.add(reader); return this; } // $ build_part
        Draft toMe() { return to("me"); } // $ build_part
        Draft about(String subject) { this.subject = subject; return this; } // $ build_part
        Mail send() { return new Mail(this); } // $ get_result
    }
}

class Route { static Route of(String from, String to) { return null; } }
class Planner { // $ builder
    private String from, to;
    Planner from(String place) { from = place; return this; }
    Planner to(String place) { to = place; return this; }
    Route plan() { return Route.of(from, to); }
}

@lombok.Builder class Ticket { String seat; int price; } // $ builder variant:lombok

interface Converter { // $ builder variant:director
    void word(String text); // $ build_part
    void paragraph(String style); // $ build_part
}
class Tree { void add(String node) {} }
class ToTree implements Converter { // $ concrete_builder
    private final Tree tree = new Tree();
    public void word(String text) { tree.add(text); }
    public void paragraph(String style) { tree.add(style); }
    Tree result() { return tree; } // $ get_result
}
class ToText implements Converter { // $ concrete_builder
    private final StringBuilder text = new StringBuilder();
    public void word(String word) { text.append(word); }
    public void paragraph(String style) { text.append(style); }
    String result() { return text.toString(); } // $ get_result
}
class Reader { // $ director
    void read(Converter converter) { converter.word("a"); converter.paragraph("plain"); } // $ construct
}

record Query(String table, int limit) {}
class QueryBuilder { // $ builder variant:setters
    private String table;
    private int limit;
    void table(String name) { table = name; }
    void limit(int rows) { limit = rows; }
    boolean isEmpty() { return table == null; }
    Query finish() { return new Query(table, limit); }
}
class Search { // $ director
    Query all() {
        QueryBuilder builder = new QueryBuilder();
        builder.table("items");
        builder.limit(10);
        return builder.finish();
    }
}

class Part {}
class Model { void add(Part part) {} }
interface ModelBuilder { void contribute(Model model); } // $ builder variant:shared-product
class Walls implements ModelBuilder { public void contribute(Model model) { model.add(new Part()); } }
class Roof implements ModelBuilder { public void contribute(Model model) { model.add(new Part()); } }
class Architect { // $ director
    void design(List<ModelBuilder> builders, Model model) { for (ModelBuilder each : builders) each.contribute(model); }
}

// Setters and getters, and nothing built.
class Person {
    private String name, town;
    void setName(String name) { this.name = name; }
    void setTown(String town) { this.town = town; }
    String getName() { return name; }
}

class Booking {
    private int row, seat;
    static class Draft { // $ builder
        private final Booking booking = new Booking();
        Draft row(int row) { booking.row = row; return this; }
        Draft seat(int seat) { booking.seat = seat; return this; }
        Booking issue() { return booking; } // $ get_result
    }
}
