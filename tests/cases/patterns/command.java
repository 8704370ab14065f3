import java.awt.event.ActionEvent;
import java.util.*;
import java.util.concurrent.Callable;
import javax.swing.AbstractAction;

class Document { void paste() {} } // $ receiver action
abstract class Edit { abstract boolean apply(); } // $ command execute variant:history
class Paste extends Edit { // $ concrete_command
    private final Document document;
    Paste(Document document) { this.document = document; }
    boolean apply() { document.paste(); return true; }
}
class History { // $ invoker
    private final Deque<Edit> done = new ArrayDeque<>();
    void perform(Edit edit) { if (edit.apply()) done.push(edit); } // $ invoke
}
class Menu { void choose(History history) { history.perform(new Paste(new Document())); } } // $ client

interface MenuCommand { void execute(); } // $ command variant:held
class Quit implements MenuCommand { public void execute() { System.exit(0); } }
class Item {
    private final MenuCommand command;
    Item(MenuCommand command) { this.command = command; }
    void click() { command.execute(); }
}

class Wizard { // $ invoker variant:queued
    private final Deque<Runnable> spells = new ArrayDeque<>();
    void learn(Runnable spell) { spells.add(spell); }
    void cast() { spells.poll().run(); }
}
class Duel { // $ concrete_command variant:lambda
    void begin(Wizard wizard, Document scroll) { wizard.learn(scroll::paste); }
}

class Save extends AbstractAction { // $ concrete_command variant:swing-action
    public void actionPerformed(ActionEvent event) {}
}

// Hooks that stay registered are observers, not requests.
class Shutdown { // $ weak:invoker
    private final List<Callable<String>> hooks = new ArrayList<>();
    void stop() throws Exception { for (Callable<String> hook : hooks) hook.call(); }
}
