<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dyad</groupId>
    <artifactId>dyad-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>dyad</artifactId>
  <name>Dyad</name>
  <description>z = op(x, y) over arrays, on CPUs and GPUs</description>

  <properties>
    <!-- CMake's target dyad_jni writes the native libraries here. -->
    <dyad.native>${project.basedir}/../../build/java/native</dyad.native>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>9.7.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${dyad.native}</directory>
        <includes><include>*/libdyad_jni.so</include></includes>
        <targetPath>dyad</targetPath>
      </resource>
      <resource>
        <directory>../..</directory>
        <includes><include>LICENSE</include><include>NOTICE</include></includes>
        <targetPath>META-INF</targetPath>
      </resource>
    </resources>
  </build>
</project>
