import java.util.*;

interface Rounding { int round(double value); } // $ product
interface Roundings { Rounding create(); } // $ creator
class Floors implements Roundings { public Rounding create() { return value -> (int) value; } }

interface Document { void open(); } // $ product
abstract class Application { // $ creator
    protected abstract Document createDocument();
    void start() { createDocument().open(); }
}

interface Text {} // $ weak:product
class Bold implements Text {}
interface Style { Text apply(Text text); } // $ weak:creator
class Bolder implements Style { public Text apply(Text text) { return new Bold(); } }

class Form { protected Label newLabel() { return new Label(); } void show() { newLabel(); } } // $ creator
class BigForm extends Form { protected Label newLabel() { return new Label(); } }
class Label {} // $ product

interface Walk extends Iterator<String> {} // $ weak:product
class Done implements Walk { public boolean hasNext() { return false; } public String next() { return ""; } }
interface Walkable { Walk walk(); } // $ weak:creator
class Nothing implements Walkable { public Walk walk() { return new Done(); } }

class Index { protected Map<String, String> newTable() { return new HashMap<>(); } } // $ weak:creator

abstract class Node { protected abstract Node blank(); } // $ spurious:creator spurious:product
class Leaf extends Node { protected Node blank() { return new Leaf(); } }
class Twig extends Node { protected Node blank() { return new Leaf(); } }

interface Key {} // $ weak:product
interface Keyed { Key key(); } // $ weak:creator
class Badge implements Key, Keyed { public Key key() { return new Badge(); } }
