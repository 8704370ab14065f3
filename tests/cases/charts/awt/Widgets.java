// The classes and methods that the case study of the Codecharts paper names, with bodies of our own.
package java.awt;

abstract class Component {
    public void addNotify() {}
    public void removeNotify() {}
}

class Button extends Component { public void addNotify() {} }

class Canvas extends Component { public void addNotify() {} }

class Container extends Component {
    Component[] parts = {};
    public Component[] getComponents() { return parts; }
    public Component getComponent(int at) { return parts[at]; }
    public void addNotify() { for (Component part : parts) part.addNotify(); }
    public void removeNotify() { for (Component part : parts) part.removeNotify(); }
}
