@Tag("layer")
package p;
