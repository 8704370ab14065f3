package q;

class List { static void of() {} }
